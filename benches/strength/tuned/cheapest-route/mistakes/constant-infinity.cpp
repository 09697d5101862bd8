// Uses 1e14 as infinity, but a trip can cost twice that.
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

const ll INF = 1e14;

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
    priority_queue<pair<ll, int>> heap;
    heap.push({0, 1});
    while (!heap.empty()) {
        auto [key, u] = heap.top();
        heap.pop();
        if (-key != dist[u]) continue;
        for (auto [v, w] : adj[u])
            if (dist[u] + w < dist[v]) {
                dist[v] = dist[u] + w;
                heap.push({-dist[v], v});
            }
    }
    printf("%lld\n", dist[n] == INF ? -1 : dist[n]);
}
