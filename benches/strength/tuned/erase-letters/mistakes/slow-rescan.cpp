// Looks for the first descent from the start for every erasure.
#include <cstdio>
#include <string>
using namespace std;

char s[200005];

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, k;
        scanf("%d %d %s", &n, &k, s);
        string kept = s;
        while (k--) {
            size_t i = 0;
            while (i + 1 < kept.size() && kept[i] <= kept[i + 1]) i++;
            kept.erase(i, 1);
        }
        puts(kept.c_str());
    }
}
