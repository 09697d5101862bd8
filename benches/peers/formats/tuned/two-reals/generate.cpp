#include "testlib.h"

#include <iostream>
#include <iomanip>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int n = 500'000;
    cout << n << '\n' << std::fixed << std::setprecision(6);
    for (int line = 0; line < n; ++line) cout << rnd.next(-1e4, 1e4) << ' ' << rnd.next(-1e4, 1e4) << '\n';
}
