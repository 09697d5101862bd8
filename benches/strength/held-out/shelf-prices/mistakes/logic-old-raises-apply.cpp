// Never records when a price was set, so older raises still apply to it.
#include <algorithm>
#include <cstdio>
#include <map>
#include <vector>
using namespace std;

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    vector<int> a(n + 1);
    long long sum = 0;
    for (int i = 1; i <= n; i++) {
        scanf("%d", &a[i]);
        sum += a[i];
    }
    map<int, int> cnt;
    for (int i = 1; i <= n; i++) cnt[a[i]]++;
    vector<int> when(n + 1);
    vector<pair<int, int>> raises;  // times increase, levels decrease
    for (int now = 1; now <= q; now++) {
        int op, i, x;
        scanf("%d", &op);
        if (op == 1) {
            scanf("%d %d", &i, &x);
            auto it = lower_bound(raises.begin(), raises.end(), make_pair(when[i], 0));
            int old = it == raises.end() ? a[i] : max(a[i], it->second);
            cnt[old]--;
            cnt[x]++;
            sum += x - old;
            a[i] = x;
        } else {
            scanf("%d", &x);
            int moved = 0;
            while (!cnt.empty() && cnt.begin()->first < x) {
                sum += 1LL * (x - cnt.begin()->first) * cnt.begin()->second;
                moved += cnt.begin()->second;
                cnt.erase(cnt.begin());
            }
            cnt[x] += moved;
            while (!raises.empty() && raises.back().second <= x) raises.pop_back();
            raises.push_back({now, x});
        }
        printf("%lld\n", sum);
    }
}
