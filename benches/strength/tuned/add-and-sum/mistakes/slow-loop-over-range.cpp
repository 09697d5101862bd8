// Loops over the range in each operation.
#include <cstdio>
using ll = long long;

int n, q;
ll a[200005];

int main() {
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) scanf("%lld", &a[i]);
    while (q--) {
        int op, l, r, x;
        scanf("%d %d %d", &op, &l, &r);
        if (op == 1) {
            scanf("%d", &x);
            for (int i = l; i <= r; i++) a[i] += x;
        } else {
            ll sum = 0;
            for (int i = l; i <= r; i++) sum += a[i];
            printf("%lld\n", sum);
        }
    }
}
