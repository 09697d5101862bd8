#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int n = in.read_integer("n", 2, 200'000);
    in.space();
    const int m = in.read_integer("m", 1, 500'000);
    in.newline();
    const std::string first = "u", second = "v", weight = "w";
    std::vector<std::pair<int, int>> edges;
    for (int edge = 0; edge < m; ++edge) {
        const int u = in.read_integer(first, 1, n);
        in.space();
        const int v = in.read_integer(second, 1, n);
        in.space();
        in.read_integer(weight, 1, 1'000'000'000);
        in.newline();
        in.check(u != v, "an edge is a loop");
        edges.push_back(std::minmax(u, v));
    }
    std::sort(edges.begin(), edges.end());
    in.check(std::adjacent_find(edges.begin(), edges.end()) == edges.end(), "an edge repeats");
}
