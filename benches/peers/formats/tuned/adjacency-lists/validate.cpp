#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int n = in.read_integer("n", 1, 200'000);
    in.newline();
    const std::string size = "k", name = "next";
    std::vector<int> last_line(n + 1);
    long long total = 0;
    for (int line = 1; line <= n; ++line) {
        const int k = in.read_integer(size, 0, n);
        for (int i = 0; i < k; ++i) {
            in.space();
            const int next = in.read_integer(name, 1, n);
            in.check(last_line[next] != line, "a neighbour repeats");
            last_line[next] = line;
        }
        in.newline();
        total += k;
    }
    in.check(total <= 2'000'000, "the sum of k is too large");
}
