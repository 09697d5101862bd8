// Restarts the match from nothing after a mismatch, without a prefix function.
#include <cstdio>

char s[200005], w[200005];

bool solve(int n) {
    for (int i = 0, k = 0; i < 2 * n - 1; i++) {
        if (s[i % n] != w[k]) k = 0;
        if (s[i % n] == w[k]) k++;
        if (k == n) return true;
    }
    return false;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d %s %s", &n, s, w);
        puts(solve(n) ? "YES" : "NO");
    }
}
