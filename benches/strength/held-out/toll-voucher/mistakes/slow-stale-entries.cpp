// Does not skip outdated heap entries, so a hub is scanned once for each improvement.
#include <algorithm>
#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

const long long INF = 1e18;
vector<pair<int, int>> g[100005];

vector<long long> distances(int n, int s) {
    vector<long long> d(n + 1, INF);
    priority_queue<pair<long long, int>> pq;
    d[s] = 0;
    pq.push({0, s});
    while (!pq.empty()) {
        int u = pq.top().second;
        pq.pop();
        for (auto [v, w] : g[u])
            if (d[u] + w < d[v]) {
                d[v] = d[u] + w;
                pq.push({-d[v], v});
            }
    }
    return d;
}

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    while (m--) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        g[u].push_back({v, w});
        g[v].push_back({u, w});
    }
    auto a = distances(n, 1), b = distances(n, n);
    long long best = INF;
    for (int u = 1; u <= n; u++)
        for (auto [v, w] : g[u]) best = min(best, a[u] + w / 2 + b[v]);
    printf("%lld\n", best);
}
