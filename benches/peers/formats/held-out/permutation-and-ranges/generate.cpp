#include "testlib.h"

#include <iostream>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int n = 500'000, q = 400'000;
    cout << n << ' ' << q << '\n';
    const std::vector<int> p = rnd.perm(n, 1);
    for (int i = 0; i < n; ++i) cout << p[i] << (i + 1 < n ? ' ' : '\n');
    for (int line = 0; line < q; ++line) {
        const int l = rnd.next(1, n), r = rnd.next(l, n);
        cout << l << ' ' << r << ' ' << rnd.next(1, r - l + 1) << '\n';
    }
}
