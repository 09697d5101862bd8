#include "testlib.h"

#include <iostream>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    std::string word(5'000'000, ' ');
    for (char& letter : word) letter = static_cast<char>('a' + rnd.next(26));
    cout << word << '\n';
}
