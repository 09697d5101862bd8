#include <algorithm>
#include <cstdio>
using namespace std;
using ll = long long;

ll exponent(ll n, ll p) {
    ll count = 0;
    for (n /= p; n > 0; n /= p) count += n;
    return count;
}

int main() {
    ll n, b;
    scanf("%lld %lld", &n, &b);
    ll best = n;
    for (ll p = 2; p * p <= b; p++) {
        int times = 0;
        for (; b % p == 0; b /= p) times++;
        if (times > 0) best = min(best, exponent(n, p) / times);
    }
    if (b > 1) best = min(best, exponent(n, b));
    printf("%lld\n", best);
}
