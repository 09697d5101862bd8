// Fills the jump table vertex by vertex, before the rows of ancestors are ready.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

const int LOG = 18;
int up[LOG][200005], depth[200005];
vector<int> g[200005];

int lift(int v, int k) {
    for (int j = 0; j < LOG; j++)
        if (k >> j & 1) v = up[j][v];
    return v;
}

int lca(int u, int v) {
    if (depth[u] < depth[v]) swap(u, v);
    u = lift(u, depth[u] - depth[v]);
    if (u == v) return u;
    for (int j = LOG - 1; j >= 0; j--)
        if (up[j][u] != up[j][v]) {
            u = up[j][u];
            v = up[j][v];
        }
    return up[0][u];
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
            if (v != up[0][u]) {
                up[0][v] = u;
                depth[v] = depth[u] + 1;
                order.push_back(v);
            }
    }
    for (int v = 1; v <= n; v++)
        for (int j = 1; j < LOG; j++) up[j][v] = up[j - 1][up[j - 1][v]];
    while (q--) {
        int u, v, k;
        scanf("%d %d %d", &u, &v, &k);
        int top = depth[lca(u, v)], rise = depth[u] - top, len = rise + depth[v] - top;
        k = min(k, len);
        printf("%d\n", k <= rise ? lift(u, k) : lift(v, len - k));
    }
}
