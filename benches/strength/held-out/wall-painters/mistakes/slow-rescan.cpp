// Scans all painters for each one that it hires.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int solve() {
    int n, w;
    scanf("%d %d", &n, &w);
    vector<pair<int, int>> s(n);
    for (auto &p : s) scanf("%d %d", &p.first, &p.second);
    int done = 0, used = 0;
    while (done < w) {
        int best = done;
        for (auto [l, r] : s)
            if (l <= done + 1) best = max(best, r);
        if (best == done) return -1;
        done = best;
        used++;
    }
    return used;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) printf("%d\n", solve());
}
