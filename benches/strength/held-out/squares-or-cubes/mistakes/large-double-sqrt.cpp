// Takes the square root in double, which rounds up just below a large square.
#include <cmath>
#include <cstdio>
using namespace std;

long long root(long long x, int k, long long hi) {
    long long lo = 0;
    while (lo < hi) {
        long long mid = (lo + hi + 1) / 2, p = 1;
        for (int i = 0; i < k; i++) p *= mid;
        if (p <= x) lo = mid;
        else hi = mid - 1;
    }
    return lo;
}

long long upTo(long long x) {
    return (long long)sqrt((double)x) + root(x, 3, 1000000) - root(x, 6, 1000);
}

int main() {
    int q;
    scanf("%d", &q);
    while (q--) {
        long long l, r;
        scanf("%lld %lld", &l, &r);
        printf("%lld\n", upTo(r) - upTo(l - 1));
    }
}
