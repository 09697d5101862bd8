// Walks the whole tree from every candidate capital.
#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

vector<vector<pair<int, int>>> adj;
vector<ll> people;

ll walk(int u, int from, ll depth) {
    ll sum = depth * people[u];
    for (auto [v, w] : adj[u])
        if (v != from) sum += walk(v, u, depth + w);
    return sum;
}

int main() {
    int n;
    scanf("%d", &n);
    people.resize(n + 1);
    for (int i = 1; i <= n; i++) {
        int p;
        scanf("%d", &p);
        people[i] = p;
    }
    adj.resize(n + 1);
    for (int i = 1; i < n; i++) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        adj[u].push_back({v, w});
        adj[v].push_back({u, w});
    }
    ll best = walk(1, 0, 0);
    for (int v = 2; v <= n; v++) best = min(best, walk(v, 0, 0));
    printf("%lld\n", best);
}
