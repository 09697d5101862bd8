// Scans for the second cut from every valid first cut.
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
        long long part = p[n] / 3;
        for (int i = 1; i < n; i++) {
            if (p[i] != part) continue;
            for (int j = i + 1; j < n; j++)
                if (p[j] - p[i] == part) ways++;
        }
    }
    printf("%lld\n", ways);
}
