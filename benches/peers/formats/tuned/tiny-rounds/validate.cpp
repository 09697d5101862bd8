#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int t = in.read_integer("t", 1, 250'000);
    in.newline();
    const std::string size = "n", values = "a";
    long long total = 0;
    for (int round = 0; round < t; ++round) {
        const int n = in.read_integer(size, 1, 1'000'000);
        in.newline();
        in.read_integers(values, n, 1, 1'000'000'000);
        total += n;
    }
    in.check(total <= 1'000'000, "the sum of n is too large");
}
