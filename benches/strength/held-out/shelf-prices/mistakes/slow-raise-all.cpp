// Walks over all prices on each raise that is above the known lower bound.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    vector<int> a(n + 1);
    long long sum = 0;
    for (int i = 1; i <= n; i++) {
        scanf("%d", &a[i]);
        sum += a[i];
    }
    int low = 0;
    for (int now = 1; now <= q; now++) {
        int op, i, x;
        scanf("%d", &op);
        if (op == 1) {
            scanf("%d %d", &i, &x);
            sum += x - a[i];
            a[i] = x;
            low = min(low, x);
        } else {
            scanf("%d", &x);
            if (x > low) {
                for (int j = 1; j <= n; j++) {
                    if (a[j] >= x) continue;
                    sum += x - a[j];
                    a[j] = x;
                }
                low = x;
            }
        }
        printf("%lld\n", sum);
    }
}
