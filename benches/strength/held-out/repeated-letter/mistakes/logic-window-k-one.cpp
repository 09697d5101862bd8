// Keeps its window non-empty, which is wrong for k = 1.
#include <cstdio>

char s[200005];

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, k;
        scanf("%d %d %s", &n, &k, s);
        long long total = 0;
        int cnt[26] = {}, l = 0;
        for (int r = 0; r < n; r++) {
            cnt[s[r] - 'a']++;
            while (l < r && cnt[s[r] - 'a'] >= k) cnt[s[l++] - 'a']--;
            total += l;
        }
        printf("%lld\n", total);
    }
}
