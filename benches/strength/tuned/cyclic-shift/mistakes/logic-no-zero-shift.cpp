// Tries only the shifts from 1 to n - 1.
#include <cstdio>
#include <string>
#include <vector>
using namespace std;

char bufA[200005], bufB[200005];

bool occurs(const string &text, const string &b) {
    int n = b.size();
    vector<int> fail(n);
    for (int i = 1, k = 0; i < n; i++) {
        while (k > 0 && b[i] != b[k]) k = fail[k - 1];
        if (b[i] == b[k]) k++;
        fail[i] = k;
    }
    int k = 0;
    for (char c : text) {
        while (k > 0 && c != b[k]) k = fail[k - 1];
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
        puts(occurs((a + a).substr(1, 2 * n - 2), bufB) ? "YES" : "NO");
    }
}
