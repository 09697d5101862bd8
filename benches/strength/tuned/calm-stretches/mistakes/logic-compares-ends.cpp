// Compares the new element only with the left end of the window.
#include <cstdio>
#include <cstdlib>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, k;
        scanf("%d %d", &n, &k);
        vector<int> a(n);
        for (int &x : a) scanf("%d", &x);
        ll count = 0;
        for (int l = 0, r = 0; r < n; r++) {
            while (abs(a[r] - a[l]) > k) l++;
            count += r - l + 1;
        }
        printf("%lld\n", count);
    }
}
