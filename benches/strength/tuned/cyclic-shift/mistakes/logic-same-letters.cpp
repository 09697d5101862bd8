// Only checks that both strings have the same letters.
#include <algorithm>
#include <cstdio>
#include <string>
using namespace std;

char bufA[200005], bufB[200005];

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d %s %s", &n, bufA, bufB);
        string a = bufA, b = bufB;
        sort(a.begin(), a.end());
        sort(b.begin(), b.end());
        puts(a == b ? "YES" : "NO");
    }
}
