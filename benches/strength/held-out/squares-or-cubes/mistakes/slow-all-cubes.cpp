// Goes through all cubes for each bound.
#include <cstdio>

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
    long long total = root(x, 2, 1000000000), s = 1;
    for (long long c = 1; c * c * c <= x; c++) {
        if (s * s == c) s++;
        else total++;
    }
    return total;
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
