// Extends from every start until some letter reaches k.
#include <cstdio>

char s[200005];

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, k;
        scanf("%d %d %s", &n, &k, s);
        long long total = 0;
        for (int i = 0; i < n; i++) {
            int cnt[26] = {}, j = i;
            while (j < n && ++cnt[s[j] - 'a'] < k) j++;
            total += n - j;
        }
        printf("%lld\n", total);
    }
}
