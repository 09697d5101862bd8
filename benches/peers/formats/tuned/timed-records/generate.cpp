#include "testlib.h"

#include <iostream>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int n = 500'000;
    cout << n << '\n';
    std::string name;
    for (int line = 0; line < n; ++line) {
        const int h = rnd.next(24), m = rnd.next(60);
        name.resize(rnd.next(3, 12));
        for (char& letter : name) letter = static_cast<char>('a' + rnd.next(26));
        cout << (h < 10 ? "0" : "") << h << (m < 10 ? ":0" : ":") << m;
        cout << ' ' << name << ' ' << rnd.next(0, 100) << '\n';
    }
}
