// Sieves only to 1e6, and takes larger roots as composite.
#include <cmath>
#include <cstdio>
using ll = long long;

const int LIMIT = 1000000;
bool composite[LIMIT + 1];

bool prime(int r) {
    return r >= 2 && r <= LIMIT && !composite[r];
}

int main() {
    for (int i = 2; i * i <= LIMIT; i++)
        for (int j = i * i; j <= LIMIT; j += i) composite[j] = true;
    int n;
    scanf("%d", &n);
    while (n--) {
        ll x;
        scanf("%lld", &x);
        ll r = llround(sqrt((double)x));
        puts(r * r == x && prime(r) ? "YES" : "NO");
    }
}
