// Expands left and right from every cell.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

char row[200005];

int main() {
    int n, m, best = 0;
    scanf("%d %d", &n, &m);
    vector<int> height(m + 1);
    while (n--) {
        scanf("%s", row);
        for (int j = 0; j < m; j++) height[j] = row[j] == '.' ? height[j] + 1 : 0;
        for (int j = 0; j < m; j++) {
            if (height[j] == 0) continue;
            int l = j, r = j;
            while (l > 0 && height[l - 1] >= height[j]) l--;
            while (r + 1 < m && height[r + 1] >= height[j]) r++;
            best = max(best, height[j] * (r - l + 1));
        }
    }
    printf("%d\n", best);
}
