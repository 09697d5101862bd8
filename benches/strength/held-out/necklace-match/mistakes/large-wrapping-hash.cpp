// Trusts a polynomial hash modulo 2^64, which collides on long Thue-Morse strings.
#include <cstdio>

char s[200005], w[200005];

bool solve(int n) {
    unsigned long long a = 0, b = 0, power = 1;
    for (int i = 0; i < n; i++) {
        a = a * 131 + s[i];
        b = b * 131 + w[i];
        power *= 131;
    }
    for (int i = 0; i < n; i++) {
        if (a == b) return true;
        a = a * 131 + s[i] - power * s[i];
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
