#include "testlib.h"

#include <iostream>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int n = 500'000;
    cout << n << ' ' << n << '\n';
    for (int line = 0; line < n; ++line) {
        const int first = rnd.next(1, n);
        if (rnd.next(2)) cout << "set " << first << ' ' << rnd.next(1, 1'000'000'000) << '\n';
        else cout << "ask " << first << ' ' << rnd.next(first, n) << '\n';
    }
}
