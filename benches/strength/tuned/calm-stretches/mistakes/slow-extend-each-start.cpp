// Extends the stretch afresh from every start.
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
        for (int l = 0; l < n; l++) {
            int lo = a[l], hi = a[l];
            for (int r = l; r < n; r++) {
                lo = min(lo, a[r]);
                hi = max(hi, a[r]);
                if (hi - lo > k) break;
                count++;
            }
        }
        printf("%lld\n", count);
    }
}
