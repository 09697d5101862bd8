// Compares every shift letter by letter, up to the first mismatch.
#include <cstdio>
#include <string>
using namespace std;

char bufA[200005], bufB[200005];

bool occurs(const string &text, const string &b) {
    int n = b.size();
    for (int s = 0; s < n; s++) {
        int k = 0;
        while (k < n && text[s + k] == b[k]) k++;
        if (k == n) return true;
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
