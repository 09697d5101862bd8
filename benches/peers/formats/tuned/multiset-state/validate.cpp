#include "validation.h"

#include <unordered_map>

int main(int count, char** words) {
    InputValidator in(count, words);
    const int q = in.read_integer("q", 1, 500'000);
    in.newline();
    const std::vector<std::string> operations = {"add", "del"};
    const std::string name = "x";
    std::unordered_map<int, int> bag;
    for (int line = 0; line < q; ++line) {
        const bool is_add = in.test_strings(operations) == "add";
        in.space();
        const int x = in.read_integer(name, 1, 1'000'000'000);
        in.newline();
        in.check((bag[x] += is_add ? 1 : -1) >= 0, "a value is removed that is not there");
    }
}
