#include <cstdio>
#include <set>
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
        multiset<int> window;
        for (int l = 0, r = 0; r < n; r++) {
            window.insert(a[r]);
            while (*window.rbegin() - *window.begin() > k) window.erase(window.find(a[l++]));
            count += r - l + 1;
        }
        printf("%lld\n", count);
    }
}
