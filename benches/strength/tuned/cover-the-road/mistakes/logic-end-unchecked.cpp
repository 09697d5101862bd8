// When the lamps run out, it does not check that the end is lit.
#include <algorithm>
#include <cstdio>
#include <utility>
using namespace std;

pair<int, int> lamp[200005];

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, w;
        scanf("%d %d", &n, &w);
        for (int i = 0; i < n; i++) scanf("%d %d", &lamp[i].first, &lamp[i].second);
        sort(lamp, lamp + n);
        int lit = 0, used = 0, i = 0;
        while (lit < w && i < n) {
            int reach = lit;
            for (; i < n && lamp[i].first <= lit; i++) reach = max(reach, lamp[i].second);
            if (reach == lit) {
                used = -1;
                break;
            }
            lit = reach;
            used++;
        }
        printf("%d\n", used);
    }
}
