#include "testlib.h"

#include <iostream>

using std::cout;

int main(int count, char** words) {
    registerGen(count, words, 1);
    std::ios::sync_with_stdio(false);
    const int n = 200'000;
    cout << n << '\n';
    std::vector<int> last_line(n + 1);
    for (int line = 1; line <= n; ++line) {
        int left = rnd.next(0, 10);
        cout << left;
        while (left > 0) {
            const int next = rnd.next(1, n);
            if (last_line[next] == line) continue;
            last_line[next] = line;
            cout << ' ' << next;
            --left;
        }
        cout << '\n';
    }
}
