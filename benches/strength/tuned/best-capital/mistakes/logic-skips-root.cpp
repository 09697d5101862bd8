// Updates the minimum only while moving to a child, so town 1 is never the capital.
#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int n;
    scanf("%d", &n);
    vector<ll> people(n + 1);
    for (int i = 1; i <= n; i++) {
        int p;
        scanf("%d", &p);
        people[i] = p;
    }
    vector<vector<pair<int, int>>> adj(n + 1);
    for (int i = 1; i < n; i++) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        adj[u].push_back({v, w});
        adj[v].push_back({u, w});
    }
    vector<int> order{1}, parent(n + 1);
    vector<ll> len(n + 1), cost(n + 1);
    for (int i = 0; i < n; i++) {
        int u = order[i];
        for (auto [v, w] : adj[u])
            if (v != parent[u]) {
                parent[v] = u;
                len[v] = w;
                order.push_back(v);
            }
    }
    for (int i = n - 1; i > 0; i--) {
        int v = order[i];
        people[parent[v]] += people[v];
        cost[1] += people[v] * len[v];
    }
    for (int i = 1; i < n; i++) {
        int v = order[i];
        cost[v] = cost[parent[v]] + (people[1] - 2LL * people[v]) * len[v];
    }
    ll best = n == 1 ? 0 : 4e18;
    for (int v = 2; v <= n; v++) best = min(best, cost[v]);
    printf("%lld\n", best);
}
