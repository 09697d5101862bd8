#include "testlib.h"

#include <iostream>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int q = 500'000;
    cout << q << '\n';
    std::vector<int> bag;
    for (int line = 0; line < q; ++line) {
        if (bag.empty() || rnd.next(2)) {
            bag.push_back(rnd.next(1, 1'000'000'000));
            cout << "add " << bag.back() << '\n';
        } else {
            std::swap(bag[rnd.next(bag.size())], bag.back());
            cout << "del " << bag.back() << '\n';
            bag.pop_back();
        }
    }
}
