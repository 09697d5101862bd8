#include "testlib.h"

#include <iostream>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int n = 500'000;
    cout << n << '\n';
    std::string word;
    for (int line = 0; line < n; ++line) {
        word.resize(rnd.next(1, 10));
        for (char& letter : word) letter = static_cast<char>('a' + rnd.next(26));
        cout << word << '\n';
    }
}
