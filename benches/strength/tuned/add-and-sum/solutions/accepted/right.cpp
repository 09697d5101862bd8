#include <cstdio>
using ll = long long;

int n, q;
ll slope[200005];
ll shift[200005], base[200005];

void add(int pos, ll x) {
    for (int i = pos; i <= n; i += i & -i) {
        slope[i] += x;
        shift[i] += x * (pos - 1);
    }
}

ll prefix(int pos) {
    ll sum = base[pos];
    for (int i = pos; i > 0; i -= i & -i) sum += slope[i] * pos - shift[i];
    return sum;
}

int main() {
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) {
        scanf("%lld", &base[i]);
        base[i] += base[i - 1];
    }
    while (q--) {
        int op, l, r, x;
        scanf("%d %d %d", &op, &l, &r);
        if (op == 1) {
            scanf("%d", &x);
            add(l, x);
            add(r + 1, -x);
        } else {
            printf("%lld\n", prefix(r) - prefix(l - 1));
        }
    }
}
