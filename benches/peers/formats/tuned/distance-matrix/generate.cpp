#include "testlib.h"

#include <iostream>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int n = 1000;
    cout << n << '\n';
    std::vector<std::vector<int>> d(n, std::vector<int>(n));
    for (int i = 0; i < n; ++i) {
        for (int j = i + 1; j < n; ++j) d[i][j] = d[j][i] = rnd.next(0, 1'000'000);
        for (int j = 0; j < n; ++j) cout << d[i][j] << (j + 1 < n ? ' ' : '\n');
    }
}
