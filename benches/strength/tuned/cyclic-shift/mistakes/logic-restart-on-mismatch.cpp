// After a mismatch it restarts the pattern without going back in the text.
#include <cstdio>
#include <string>
using namespace std;

char bufA[200005], bufB[200005];

bool occurs(const string &text, const string &b) {
    int n = b.size();
    int k = 0;
    for (char c : text) {
        if (c != b[k]) k = 0;
        if (c == b[k]) k++;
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
