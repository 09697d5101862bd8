// Keeps the active ends in a set, which merges equal ones.
#include <algorithm>
#include <cstdio>
#include <set>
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
    set<int> active;
    long long pairs = 0;
    for (auto [from, to] : s) {
        while (!active.empty() && *active.begin() < from) active.erase(active.begin());
        pairs += active.size();
        active.insert(to);
    }
    printf("%lld\n", pairs);
}
