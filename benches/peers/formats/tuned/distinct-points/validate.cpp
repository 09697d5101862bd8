#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int n = in.read_integer("n", 1, 500'000);
    in.newline();
    const std::string first = "x", second = "y";
    std::vector<std::pair<int, int>> points(n);
    for (auto& [x, y] : points) {
        x = in.read_integer(first, -1'000'000'000, 1'000'000'000);
        in.space();
        y = in.read_integer(second, -1'000'000'000, 1'000'000'000);
        in.newline();
    }
    std::sort(points.begin(), points.end());
    in.check(std::adjacent_find(points.begin(), points.end()) == points.end(), "a point repeats");
}
