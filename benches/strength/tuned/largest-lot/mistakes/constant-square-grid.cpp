// Assumes that a row has at most 1000 cells.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

char row[1005];

int main() {
    int n, m, best = 0;
    scanf("%d %d", &n, &m);
    vector<int> height(m + 1);
    while (n--) {
        scanf("%s", row);
        for (int j = 0; j < m; j++) height[j] = row[j] == '.' ? height[j] + 1 : 0;
        vector<int> open;
        for (int j = 0; j <= m; j++) {
            while (!open.empty() && height[open.back()] >= height[j]) {
                int top = open.back();
                open.pop_back();
                int left = open.empty() ? 0 : open.back() + 1;
                best = max(best, height[top] * (j - left));
            }
            open.push_back(j);
        }
    }
    printf("%d\n", best);
}
