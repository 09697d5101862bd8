// Hires each painter who extends the painted part, not only the one who extends it most.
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
    int done = 0, used = 0;
    for (auto [l, r] : s)
        if (l <= done + 1 && r > done) {
            if (l > 1 || used == 0) used++;
            done = r;
        }
    return done == w ? used : -1;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) printf("%d\n", solve());
}
