#include "testlib.h"

#include <iostream>
#include <unordered_set>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int n = 200'000, m = 500'000;
    cout << n << ' ' << m << '\n';
    std::unordered_set<long long> taken(2 * m);
    while (taken.size() < m) {
        const int u = rnd.next(1, n), v = rnd.next(1, n);
        if (u != v && taken.insert(1LL * std::min(u, v) * n + std::max(u, v)).second)
            cout << u << ' ' << v << ' ' << rnd.next(1, 1'000'000'000) << '\n';
    }
}
