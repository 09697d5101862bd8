#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> l(n), r(n);
    for (int i = 0; i < n; i++) scanf("%d %d", &l[i], &r[i]);
    long long pairs = 1LL * n * (n - 1) / 2;
    sort(r.begin(), r.end());
    for (int x : l) pairs -= lower_bound(r.begin(), r.end(), x) - r.begin();
    printf("%lld\n", pairs);
}
