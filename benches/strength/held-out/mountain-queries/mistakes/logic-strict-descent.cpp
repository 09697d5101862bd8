// Ends the descent at two equal neighbours.
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    vector<int> a(n + 1);
    for (int i = 1; i <= n; i++) scanf("%d", &a[i]);
    vector<int> up(n + 1, n), down(n + 1, n);
    for (int i = n - 1; i >= 1; i--) {
        up[i] = a[i] <= a[i + 1] ? up[i + 1] : i;
        down[i] = a[i] > a[i + 1] ? down[i + 1] : i;
    }
    while (q--) {
        int l, r;
        scanf("%d %d", &l, &r);
        bool ok = down[up[l]] >= r;
        puts(ok ? "YES" : "NO");
    }
}
