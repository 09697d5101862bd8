#include "testlib.h"

#include <iostream>
#include <unordered_set>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int n = 500'000, limit = 1'000'000'000;
    cout << n << '\n';
    std::unordered_set<long long> taken(2 * n);
    while (taken.size() < n) {
        const int x = rnd.next(-limit, limit), y = rnd.next(-limit, limit);
        if (taken.insert(x * (2LL * limit + 1) + y).second) cout << x << ' ' << y << '\n';
    }
}
