// Counts a first cut before using it, so with total zero both cuts may coincide.
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<long long> p(n + 1);
    for (int i = 1; i <= n; i++) {
        int x;
        scanf("%d", &x);
        p[i] = p[i - 1] + x;
    }
    long long ways = 0;
    if (p[n] % 3 == 0) {
        long long part = p[n] / 3, first = 0;
        for (int i = 1; i < n; i++) {
            if (p[i] == part) first++;
            if (p[i] == 2 * part) ways += first;
        }
    }
    printf("%lld\n", ways);
}
