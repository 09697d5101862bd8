// Its doubling tables have 16 levels, so a slope may have at most 65535 steps.
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    vector<int> a(n + 1);
    for (int i = 1; i <= n; i++) scanf("%d", &a[i]);
    const int LOG = 16;
    vector<vector<char>> up(LOG, vector<char>(n + 1)), down = up;
    for (int i = 1; i < n; i++) {
        up[0][i] = a[i] <= a[i + 1];
        down[0][i] = a[i] >= a[i + 1];
    }
    for (int k = 0; k + 1 < LOG; k++)
        for (int i = 1; i + (1 << k) <= n; i++) {
            up[k + 1][i] = up[k][i] && up[k][i + (1 << k)];
            down[k + 1][i] = down[k][i] && down[k][i + (1 << k)];
        }
    while (q--) {
        int l, r;
        scanf("%d %d", &l, &r);
        for (int k = LOG - 1; k >= 0; k--)
            if (up[k][l]) l += 1 << k;
        for (int k = LOG - 1; k >= 0; k--)
            if (down[k][l]) l += 1 << k;
        bool ok = l >= r;
        puts(ok ? "YES" : "NO");
    }
}
