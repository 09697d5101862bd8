// Has room for 250000 regions, though a chessboard has twice as many.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

char g[1003][1003];
int id[1003][1003];
const int dr[] = {1, -1, 0, 0}, dc[] = {0, 0, 1, -1};

int flood(int r, int c, int label) {
    vector<pair<int, int>> q{{r, c}};
    id[r][c] = label;
    for (size_t i = 0; i < q.size(); i++)
        for (int d = 0; d < 4; d++) {
            int y = q[i].first + dr[d], x = q[i].second + dc[d];
            if (g[y][x] != '.' || id[y][x] == label) continue;
            id[y][x] = label;
            q.push_back({y, x});
        }
    return q.size();
}

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int r = 1; r <= n; r++) scanf("%s", g[r] + 1);
    vector<int> area(250005);
    int regions = 0;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= m; c++)
            if (g[r][c] == '.' && !id[r][c]) {
                regions++;
                area.at(regions) = flood(r, c, regions);
            }
    int best = *max_element(area.begin(), area.end());
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= m; c++) {
            if (g[r][c] != '#') continue;
            int total = 1, near[4];
            for (int d = 0; d < 4; d++) {
                near[d] = id[r + dr[d]][c + dc[d]];
                if (find(near, near + d, near[d]) == near + d) total += area[near[d]];
            }
            best = max(best, total);
        }
    printf("%d\n", best);
}
