#include "testlib.h"

#include <iostream>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int t = 250'000;
    cout << t << '\n';
    for (int round = 0; round < t; ++round) {
        const int n = rnd.next(1, 4);
        cout << n << '\n';
        for (int i = 1; i <= n; ++i) cout << rnd.next(1, 1'000'000'000) << (i < n ? ' ' : '\n');
    }
}
