// Expands left and right from every element.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d", &n);
        vector<int> a(n + 2);
        for (int i = 1; i <= n; i++) scanf("%d", &a[i]);
        long long best = 0;
        for (int i = 1; i <= n; i++) {
            int l = i, r = i;
            while (a[l - 1] >= a[i]) l--;
            while (a[r + 1] >= a[i]) r++;
            best = max(best, 1LL * a[i] * (r - l + 1));
        }
        printf("%lld\n", best);
    }
}
