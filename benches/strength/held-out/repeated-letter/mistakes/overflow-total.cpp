// Counts the substrings in int.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

char s[200005];

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, k;
        scanf("%d %d %s", &n, &k, s);
        int total = 0;
        vector<int> at[26];
        int reach = 0;
        for (int i = 0; i < n; i++) {
            vector<int> &v = at[s[i] - 'a'];
            v.push_back(i + 1);
            if ((int)v.size() >= k) reach = max(reach, v[v.size() - k]);
            total += reach;
        }
        printf("%d\n", total);
    }
}
