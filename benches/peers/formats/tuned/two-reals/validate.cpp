#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int n = in.read_integer("n", 1, 500'000);
    in.newline();
    const std::string x = "x", y = "y";
    for (int line = 0; line < n; ++line) {
        in.read_float(x, -10'000, 10'000);
        in.space();
        in.read_float(y, -10'000, 10'000);
        in.newline();
    }
}
