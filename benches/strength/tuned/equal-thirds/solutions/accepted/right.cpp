#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int n;
    scanf("%d", &n);
    vector<ll> p(n + 1);
    for (int i = 1; i <= n; i++) {
        int x;
        scanf("%d", &x);
        p[i] = p[i - 1] + x;
    }
    if (p[n] % 3 != 0) {
        puts("0");
        return 0;
    }
    ll third = p[n] / 3;
    ll ways = 0, firsts = 0;
    for (int i = 1; i < n; i++) {
        if (p[i] == 2 * third) ways += firsts;
        if (p[i] == third) firsts++;
    }
    printf("%lld\n", ways);
}
