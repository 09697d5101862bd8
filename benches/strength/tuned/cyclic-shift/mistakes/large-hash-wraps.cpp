// Trusts a polynomial hash modulo 2^64.
#include <cstdio>
#include <string>
using namespace std;

char bufA[200005], bufB[200005];

bool occurs(const string &text, const string &b) {
    int n = b.size();
    const unsigned long long BASE = 131;
    unsigned long long want = 0, have = 0, power = 1;
    for (char c : b) {
        want = want * BASE + c;
        power *= BASE;
    }
    for (int i = 0; i < 2 * n; i++) {
        have = have * BASE + text[i];
        if (i >= n) have -= power * text[i - n];
        if (i >= n - 1 && have == want) return true;
    }
    return false;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d %s %s", &n, bufA, bufB);
        string a = bufA;
        puts(occurs(a + a, bufB) ? "YES" : "NO");
    }
}
