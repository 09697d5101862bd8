#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int t = in.read_integer("t", 1, 100'000);
    in.newline();
    const std::string first_size = "n", second_size = "m", first = "a", second = "b", letters = "ACGT";
    long long total = 0;
    for (int round = 0; round < t; ++round) {
        const int n = in.read_integer(first_size, 1, 200'000);
        in.space();
        const int m = in.read_integer(second_size, 1, n);
        in.newline();
        in.read_string(first, n, n, letters);
        in.newline();
        in.read_string(second, m, m, letters);
        in.newline();
        total += n;
    }
    in.check(total <= 10'000'000, "the sum of n is too large");
}
