// Never checks that the total is divisible by three.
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
    if (n >= 3) {
        long long part = p[n] / 3, first = 0;
        for (int i = 1; i < n; i++) {
            if (p[i] == 2 * part) ways += first;
            if (p[i] == part) first++;
        }
    }
    printf("%lld\n", ways);
}
