// The shell loop's generator. Its argument is the seed.
#include <cstdio>
#include <cstdlib>

int main(int, char **arguments) {
    std::srand(std::atoi(arguments[1]));
    int n = 1 + std::rand() % 8;
    std::printf("%d\n", n);
    while (n--) std::printf("%d%c", std::rand() % 201 - 100, n ? ' ' : '\n');
}
