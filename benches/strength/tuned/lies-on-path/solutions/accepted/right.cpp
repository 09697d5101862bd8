#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

const int LOG = 18;
int up[LOG][200005], depth[200005];

int lift(int v, int steps) {
    for (int j = 0; j < LOG; j++)
        if (steps >> j & 1) v = up[j][v];
    return v;
}

bool above(int c, int v) {
    return depth[c] <= depth[v] && lift(v, depth[v] - depth[c]) == c;
}

int lca(int a, int b) {
    if (depth[a] < depth[b]) swap(a, b);
    a = lift(a, depth[a] - depth[b]);
    if (a == b) return a;
    for (int j = LOG - 1; j >= 0; j--)
        if (up[j][a] != up[j][b]) {
            a = up[j][a];
            b = up[j][b];
        }
    return up[0][a];
}

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    vector<vector<int>> adj(n + 1);
    for (int i = 1; i < n; i++) {
        int u, v;
        scanf("%d %d", &u, &v);
        adj[u].push_back(v);
        adj[v].push_back(u);
    }
    vector<int> order{1};
    for (int i = 0; i < n; i++) {
        int u = order[i];
        for (int v : adj[u])
            if (v != up[0][u]) {
                up[0][v] = u;
                depth[v] = depth[u] + 1;
                order.push_back(v);
            }
    }
    for (int j = 1; j < LOG; j++)
        for (int v = 1; v <= n; v++) up[j][v] = up[j - 1][up[j - 1][v]];
    while (q--) {
        int a, b, c;
        scanf("%d %d %d", &a, &b, &c);
        bool on = (above(c, a) || above(c, b)) && depth[c] >= depth[lca(a, b)];
        puts(on ? "YES" : "NO");
    }
}
