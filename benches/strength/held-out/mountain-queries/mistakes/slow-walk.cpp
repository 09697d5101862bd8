// Walks up and then down for every query.
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    vector<int> a(n + 1);
    for (int i = 1; i <= n; i++) scanf("%d", &a[i]);
    while (q--) {
        int l, r;
        scanf("%d %d", &l, &r);
        while (l < r && a[l] <= a[l + 1]) l++;
        while (l < r && a[l] >= a[l + 1]) l++;
        bool ok = l == r;
        puts(ok ? "YES" : "NO");
    }
}
