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
        string kept;
        for (int i = 0; i < n; i++) {
            while (k > 0 && !kept.empty() && kept.back() > s[i]) {
                kept.pop_back();
                k--;
            }
            kept += s[i];
        }
        kept.resize(kept.size() - k);
        puts(kept.c_str());
    }
}
