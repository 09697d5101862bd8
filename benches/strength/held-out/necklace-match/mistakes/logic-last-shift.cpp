// Stops one character early and misses the last rotation.
#include <cstdio>
#include <vector>
using namespace std;

char s[200005], w[200005];

bool solve(int n) {
    vector<int> f(n);
    for (int i = 1, k = 0; i < n; i++) {
        while (k && w[i] != w[k]) k = f[k - 1];
        if (w[i] == w[k]) k++;
        f[i] = k;
    }
    for (int i = 0, k = 0; i < 2 * n - 2; i++) {
        while (k && s[i % n] != w[k]) k = f[k - 1];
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
