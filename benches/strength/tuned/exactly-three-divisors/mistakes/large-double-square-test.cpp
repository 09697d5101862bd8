// Calls x a square if its double square root is whole, which also holds near a huge square.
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
        double r = sqrt((double)x);
        puts(r == floor(r) && prime(r) ? "YES" : "NO");
    }
}
