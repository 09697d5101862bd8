// Climbs from both ends one edge at a time.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int parent[200005], depth[200005];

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
            if (v != parent[u]) {
                parent[v] = u;
                depth[v] = depth[u] + 1;
                order.push_back(v);
            }
    }
    while (q--) {
        int a, b, c;
        scanf("%d %d %d", &a, &b, &c);
        while (a != b && a != c && b != c) {
            if (depth[a] < depth[b]) swap(a, b);
            a = parent[a];
        }
        bool on = a == c || b == c;
        puts(on ? "YES" : "NO");
    }
}
