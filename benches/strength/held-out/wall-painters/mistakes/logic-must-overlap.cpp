// Demands that consecutive painters share a plank.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int solve() {
    int n, w;
    scanf("%d %d", &n, &w);
    vector<pair<int, int>> s(n);
    for (auto &p : s) scanf("%d %d", &p.first, &p.second);
    sort(s.begin(), s.end());
    int done = 0, used = 0, i = 0;
    while (done < w) {
        int best = done;
        while (i < n && s[i].first <= max(done, 1)) best = max(best, s[i++].second);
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
