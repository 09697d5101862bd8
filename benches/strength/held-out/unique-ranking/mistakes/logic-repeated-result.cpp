// Stores a repeated result once but counts it in the degree each time.
#include <cstdio>
#include <set>
#include <vector>
using namespace std;

bool solve() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<set<int>> g(n + 1);
    vector<int> deg(n + 1), ready;
    while (m--) {
        int u, v;
        scanf("%d %d", &u, &v);
        g[u].insert(v);
        deg[v]++;
    }
    for (int v = 1; v <= n; v++)
        if (!deg[v]) ready.push_back(v);
    int placed = 0;
    while (ready.size() == 1) {
        int u = ready.back();
        ready.pop_back();
        placed++;
        for (int v : g[u])
            if (--deg[v] == 0) ready.push_back(v);
    }
    return placed == n;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) puts(solve() ? "YES" : "NO");
}
