// Counts painters by 17 levels of doubling, and reports -1 when more than 131072 are needed.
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
    if (s[0].first > 1) return -1;
    vector<int> far(n);
    for (int i = 1; i < n; i++) far[i] = s[i].second > s[far[i - 1]].second ? i : far[i - 1];
    auto pick = [&](int x) { return far[lower_bound(s.begin(), s.end(), make_pair(x + 1, 0)) - s.begin() - 1]; };
    vector<vector<int>> go(17, vector<int>(n));
    for (int i = 0; i < n; i++) go[0][i] = pick(s[i].second + 1);
    for (int k = 1; k < 17; k++)
        for (int i = 0; i < n; i++) go[k][i] = go[k - 1][go[k - 1][i]];
    int at = pick(1), used = 1;
    if (s[at].second == w) return 1;
    for (int k = 16; k >= 0; k--)
        if (s[go[k][at]].second < w) {
            at = go[k][at];
            used += 1 << k;
        }
    return s[go[0][at]].second == w ? used + 1 : -1;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) printf("%d\n", solve());
}
