// Sums over all earlier elements for each one.
#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

const int MOD = 1000000007;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int &x : a) scanf("%d", &x);
    ll total = 0;
    vector<ll> ways(n, 1);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++)
            if (a[j] < a[i]) ways[i] += ways[j];
        ways[i] %= MOD;
        total = (total + ways[i]) % MOD;
    }
    printf("%lld\n", total);
}
