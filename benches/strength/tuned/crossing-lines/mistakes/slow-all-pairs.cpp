// Takes the cross product of every pair.
#include <cstdio>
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
        dir[i] = {dx, dy};
    }
    ll pairs = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            if (dir[i].first * dir[j].second != dir[i].second * dir[j].first) pairs++;
    printf("%lld\n", pairs);
}
