// After sorting, visits every overlapping pair.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> l(n), r(n);
    for (int i = 0; i < n; i++) scanf("%d %d", &l[i], &r[i]);
    vector<pair<int, int>> s;
    for (int i = 0; i < n; i++) s.push_back({l[i], r[i]});
    sort(s.begin(), s.end());
    long long pairs = 0;
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n && s[j].first <= s[i].second; j++) pairs++;
    printf("%lld\n", pairs);
}
