#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int n = in.read_integer("n", 1, 500'000);
    in.newline();
    const std::string name = "s", letters = "abcdefghijklmnopqrstuvwxyz";
    for (int line = 0; line < n; ++line) {
        in.read_string(name, 1, 10, letters);
        in.newline();
    }
}
