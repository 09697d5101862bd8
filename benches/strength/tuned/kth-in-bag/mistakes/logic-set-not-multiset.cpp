// Keeps each number at most once.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int q;
    scanf("%d", &q);
    vector<char> op(q);
    vector<int> x(q), values;
    for (int i = 0; i < q; i++) {
        char word[8];
        scanf("%s %d", word, &x[i]);
        op[i] = word[0];
        if (op[i] == 'a') values.push_back(x[i]);
    }
    sort(values.begin(), values.end());
    values.erase(unique(values.begin(), values.end()), values.end());
    int m = values.size();
    vector<int> tree(m + 1), present(m + 1);
    for (int i = 0; i < q; i++) {
        if (op[i] == 'k') {
            int pos = 0, k = x[i];
            for (int step = 1 << 17; step > 0; step /= 2)
                if (pos + step <= m && tree[pos + step] < k) {
                    pos += step;
                    k -= tree[pos];
                }
            printf("%d\n", values[pos]);
        } else {
            int pos = lower_bound(values.begin(), values.end(), x[i]) - values.begin() + 1;
            int delta = op[i] == 'a' ? 1 - present[pos] : -present[pos];
            present[pos] += delta;
            for (; pos <= m; pos += pos & -pos) tree[pos] += delta;
        }
    }
}
