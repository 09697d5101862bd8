#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int n = in.read_integer("n", 1, 500'000);
    in.space();
    const int q = in.read_integer("q", 1, 500'000);
    in.newline();
    const std::vector<std::string> operations = {"set", "ask"};
    const std::string p = "p", x = "x", l = "l", r = "r";
    for (int line = 0; line < q; ++line) {
        const bool is_set = in.test_strings(operations) == "set";
        in.space();
        const int first = in.read_integer(is_set ? p : l, 1, n);
        in.space();
        is_set ? in.read_integer(x, 1, 1'000'000'000) : in.read_integer(r, first, n);
        in.newline();
    }
}
