#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int n = in.read_integer("n", 1, 1000);
    in.newline();
    const std::string name = "d";
    std::vector<std::vector<long long>> d(n);
    for (int i = 0; i < n; ++i) {
        d[i] = in.read_integers(name, n, 0, 1'000'000);
        in.check(d[i][i] == 0, "the diagonal is not zero");
        for (int j = 0; j < i; ++j) in.check(d[i][j] == d[j][i], "the matrix is not symmetric");
    }
}
