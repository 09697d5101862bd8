// The union-find has neither path compression nor union by size.
#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, m;
        scanf("%d %d", &n, &m);
        vector<int> parent(n + 1);
        vector<ll> above(n + 1);
        bool ok = true;
        while (m--) {
            int u, v;
            ll d;
            scanf("%d %d %lld", &u, &v, &d);
            for (; parent[u]; u = parent[u]) d += above[u];
            for (; parent[v]; v = parent[v]) d -= above[v];
            if (u != v) {
                parent[v] = u;
                above[v] = d;
            } else if (d != 0) {
                ok = false;
            }
        }
        puts(ok ? "YES" : "NO");
    }
}
