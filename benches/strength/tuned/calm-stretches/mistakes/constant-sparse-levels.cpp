// The sparse table has 17 levels, so a stretch never grows beyond 131071.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, k;
        scanf("%d %d", &n, &k);
        vector<int> a(n);
        for (int &x : a) scanf("%d", &x);
        ll count = 0;
        const int LOG = 17;
        vector<vector<int>> mn(LOG, a), mx(LOG, a);
        for (int j = 1; j < LOG; j++)
            for (int i = 0; i + (1 << j) <= n; i++) {
                mn[j][i] = min(mn[j - 1][i], mn[j - 1][i + (1 << (j - 1))]);
                mx[j][i] = max(mx[j - 1][i], mx[j - 1][i + (1 << (j - 1))]);
            }
        for (int l = 0; l < n; l++) {
            int lo = a[l], hi = a[l], r = l;
            for (int j = LOG - 1; j >= 0; j--) {
                if (r + (1 << j) > n || max(hi, mx[j][r]) - min(lo, mn[j][r]) > k) continue;
                lo = min(lo, mn[j][r]);
                hi = max(hi, mx[j][r]);
                r += 1 << j;
            }
            count += r - l;
        }
        printf("%lld\n", count);
    }
}
