#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int n = in.read_integer("n", 1, 500'000);
    in.space();
    const int q = in.read_integer("q", 1, 400'000);
    in.newline();
    std::vector<bool> seen(n + 1);
    for (const long long value : in.read_integers("p", n, 1, n)) {
        in.check(!seen[value], "p is not a permutation");
        seen[value] = true;
    }
    const std::string left = "l", right = "r", rank = "k";
    for (int line = 0; line < q; ++line) {
        const int l = in.read_integer(left, 1, n);
        in.space();
        const int r = in.read_integer(right, l, n);
        in.space();
        in.read_integer(rank, 1, r - l + 1);
        in.newline();
    }
}
