// Searches only up to 1e18, forgetting the warm-up.
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<long long> s(n), p(n);
    for (int i = 0; i < n; i++) scanf("%lld %lld", &s[i], &p[i]);
    long long lo = 1, hi = 1e18;
    while (lo < hi) {
        long long mid = (lo + hi) / 2, pages = 0;
        for (int i = 0; i < n && pages < k; i++)
            if (mid > s[i]) pages += (mid - s[i]) / p[i];
        if (pages >= k) hi = mid;
        else lo = mid + 1;
    }
    printf("%lld\n", lo);
}
