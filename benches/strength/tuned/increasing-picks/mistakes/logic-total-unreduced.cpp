// Does not reduce the final sum.
#include <algorithm>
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
    vector<int> values = a, tree(n + 1);
    sort(values.begin(), values.end());
    for (int x : a) {
        int rank = lower_bound(values.begin(), values.end(), x) - values.begin() + 1;
        ll ways = 1;
        for (int i = rank - 1; i > 0; i -= i & -i) ways += tree[i];
        ways %= MOD;
        for (int i = rank; i <= n; i += i & -i) tree[i] = (tree[i] + ways) % MOD;
        total += ways;
    }
    printf("%lld\n", total);
}
