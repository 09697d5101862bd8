// The array is sized for 1e5 lamps.
#include <algorithm>
#include <cstdio>
#include <utility>
using namespace std;

pair<int, int> lamp[100005];

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, w;
        scanf("%d %d", &n, &w);
        for (int i = 0; i < n; i++) scanf("%d %d", &lamp[i].first, &lamp[i].second);
        sort(lamp, lamp + n);
        int lit = 0, used = 0, i = 0;
        while (lit < w) {
            int reach = lit;
            for (; i < n && lamp[i].first <= lit; i++) reach = max(reach, lamp[i].second);
            if (reach == lit) break;
            lit = reach;
            used++;
        }
        printf("%d\n", lit == w ? used : -1);
    }
}
