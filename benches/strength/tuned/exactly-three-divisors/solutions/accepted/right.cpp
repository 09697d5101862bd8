#include <cmath>
#include <cstdio>
using ll = long long;

bool prime(int r) {
    if (r < 2) return false;
    for (int d = 2; d * d <= r; d++)
        if (r % d == 0) return false;
    return true;
}

int main() {
    int n;
    scanf("%d", &n);
    while (n--) {
        ll x;
        scanf("%lld", &x);
        ll r = llround(sqrt((double)x));
        puts(r * r == x && prime(r) ? "YES" : "NO");
    }
}
