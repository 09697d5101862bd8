// Relaxes with a plain queue, which is quadratic on some graphs.
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

const ll INF = 1e18;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> adj(n + 1);
    while (m--) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        adj[u].push_back({v, w});
        adj[v].push_back({u, w});
    }
    vector<ll> dist(n + 1, INF);
    dist[1] = 0;
    vector<char> queued(n + 1);
    queue<int> todo;
    todo.push(1);
    while (!todo.empty()) {
        int u = todo.front();
        todo.pop();
        queued[u] = 0;
        for (auto [v, w] : adj[u])
            if (dist[u] + w < dist[v]) {
                dist[v] = dist[u] + w;
                if (!queued[v]) todo.push(v);
                queued[v] = 1;
            }
    }
    printf("%lld\n", dist[n] == INF ? -1 : dist[n]);
}
