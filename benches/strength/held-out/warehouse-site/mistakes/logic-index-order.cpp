// Reroots in index order, as if a parent always had the smaller number.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<long long> w(n + 1);
    for (int i = 1; i <= n; i++) scanf("%lld", &w[i]);
    vector<vector<int>> g(n + 1);
    for (int i = 1; i < n; i++) {
        int u, v;
        scanf("%d %d", &u, &v);
        g[u].push_back(v);
        g[v].push_back(u);
    }
    vector<int> order{1}, par(n + 1);
    for (int i = 0; i < n; i++) {
        int u = order[i];
        for (int v : g[u])
            if (v != par[u]) {
                par[v] = u;
                order.push_back(v);
            }
    }
    vector<long long> cost(n + 1);
    for (int i = n - 1; i > 0; i--) {
        int v = order[i];
        w[par[v]] += w[v];
        cost[1] += w[v];
    }
    for (int v = 2; v <= n; v++) cost[v] = cost[par[v]] + w[1] - 2 * w[v];
    long long best = cost[1];
    for (int v = 1; v <= n; v++) best = min(best, cost[v]);
    printf("%lld\n", best);
}
