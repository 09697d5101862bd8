// Climbs one parent at a time.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int par[200005], depth[200005];
vector<int> g[200005];

int lift(int v, int k) {
    while (k--) v = par[v];
    return v;
}

int lca(int u, int v) {
    while (u != v) {
        if (depth[u] < depth[v]) swap(u, v);
        u = par[u];
    }
    return u;
}

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    for (int i = 1; i < n; i++) {
        int a, b;
        scanf("%d %d", &a, &b);
        g[a].push_back(b);
        g[b].push_back(a);
    }
    vector<int> order{1};
    for (int i = 0; i < n; i++) {
        int u = order[i];
        for (int v : g[u])
            if (v != par[u]) {
                par[v] = u;
                depth[v] = depth[u] + 1;
                order.push_back(v);
            }
    }
    while (q--) {
        int u, v, k;
        scanf("%d %d %d", &u, &v, &k);
        int top = depth[lca(u, v)], rise = depth[u] - top, len = rise + depth[v] - top;
        k = min(k, len);
        printf("%d\n", k <= rise ? lift(u, k) : lift(v, len - k));
    }
}
