// Compares every rotation up to its first mismatch.
#include <cstdio>

char s[200005], w[200005];

bool solve(int n) {
    for (int i = 0; i < n; i++) {
        int k = 0;
        while (k < n && s[(i + k) % n] == w[k]) k++;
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
