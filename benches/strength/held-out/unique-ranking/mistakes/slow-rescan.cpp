// Scans all players for the next unbeaten one at every step.
#include <cstdio>
#include <vector>
using namespace std;

bool solve() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<int>> g(n + 1);
    vector<int> deg(n + 1);
    while (m--) {
        int u, v;
        scanf("%d %d", &u, &v);
        g[u].push_back(v);
        deg[v]++;
    }
    for (int step = 0; step < n; step++) {
        int u = 0;
        for (int v = 1; v <= n; v++)
            if (deg[v] == 0) {
                if (u) return false;
                u = v;
            }
        if (!u) return false;
        deg[u] = -1;
        for (int v : g[u]) deg[v]--;
    }
    return true;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) puts(solve() ? "YES" : "NO");
}
