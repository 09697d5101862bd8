#include "testlib.h"

#include <iostream>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int t = 100'000;
    cout << t << '\n';
    std::string word;
    for (int round = 0; round < t; ++round) {
        const int n = rnd.next(50, 100), m = rnd.next(10, 20);
        cout << n << ' ' << m << '\n';
        for (const int length : {n, m}) {
            word.resize(length);
            for (char& letter : word) letter = "ACGT"[rnd.next(4)];
            cout << word << '\n';
        }
    }
}
