// Shrinks the whole array by always dropping the smaller end.
#include <algorithm>
#include <cstdio>
#include <set>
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
        multiset<int> in(a.begin() + 1, a.end() - 1);
        for (int l = 1, r = n; l <= r;) {
            best = max(best, 1LL * *in.begin() * (r - l + 1));
            in.erase(in.find(a[l] < a[r] ? a[l++] : a[r--]));
        }
        printf("%lld\n", best);
    }
}
