// Keeps the number of pairs in an int.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int n;
    scanf("%d", &n);
    vector<pair<ll, ll>> dir(n);
    for (int i = 0; i < n; i++) {
        ll x1, y1, x2, y2;
        scanf("%lld %lld %lld %lld", &x1, &y1, &x2, &y2);
        ll dx = x2 - x1, dy = y2 - y1;
        if (dx < 0 || (dx == 0 && dy < 0)) {
            dx = -dx;
            dy = -dy;
        }
        ll g = gcd(dx, dy);
        dir[i] = {dx / g, dy / g};
    }
    sort(dir.begin(), dir.end());
    int pairs = 0;
    for (int i = 0, start = 0; i < n; i++) {
        if (dir[i] != dir[start]) start = i;
        pairs += start;
    }
    printf("%d\n", pairs);
}
