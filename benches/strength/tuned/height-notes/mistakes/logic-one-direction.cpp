// Follows each note only from u to v.
#include <cstdio>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

vector<pair<int, int>> adj[200005];

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, m;
        scanf("%d %d", &n, &m);
        for (int i = 1; i <= n; i++) adj[i].clear();
        while (m--) {
            int u, v, d;
            scanf("%d %d %d", &u, &v, &d);
            adj[u].push_back({v, d});
        }
        vector<ll> height(n + 1);
        vector<char> seen(n + 1);
        bool ok = true;
        for (int s = 1; s <= n; s++) {
            if (seen[s]) continue;
            seen[s] = 1;
            vector<int> todo{s};
            while (!todo.empty()) {
                int u = todo.back();
                todo.pop_back();
                for (auto [v, d] : adj[u]) {
                    if (!seen[v]) {
                        seen[v] = 1;
                        height[v] = height[u] + d;
                        todo.push_back(v);
                    } else if (height[v] != height[u] + d) {
                        ok = false;
                    }
                }
            }
        }
        puts(ok ? "YES" : "NO");
    }
}
