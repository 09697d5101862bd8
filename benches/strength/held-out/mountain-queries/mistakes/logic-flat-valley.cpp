// Looks only for valleys one element wide.
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    vector<int> a(n + 1);
    for (int i = 1; i <= n; i++) scanf("%d", &a[i]);
    vector<int> valleys(n + 1);
    for (int i = 2; i < n; i++) valleys[i] = valleys[i - 1] + (a[i - 1] > a[i] && a[i] < a[i + 1]);
    while (q--) {
        int l, r;
        scanf("%d %d", &l, &r);
        bool ok = r - l < 2 || valleys[r - 1] == valleys[l];
        puts(ok ? "YES" : "NO");
    }
}
