// Compares slopes as doubles, which merges long, nearly parallel directions.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int n;
    scanf("%d", &n);
    vector<double> dir(n);
    for (int i = 0; i < n; i++) {
        ll x1, y1, x2, y2;
        scanf("%lld %lld %lld %lld", &x1, &y1, &x2, &y2);
        ll dx = x2 - x1, dy = y2 - y1;
        dir[i] = dx == 0 ? 1e18 : (double)dy / dx;
    }
    sort(dir.begin(), dir.end());
    ll pairs = 0;
    for (int i = 0, start = 0; i < n; i++) {
        if (dir[i] != dir[start]) start = i;
        pairs += start;
    }
    printf("%lld\n", pairs);
}
