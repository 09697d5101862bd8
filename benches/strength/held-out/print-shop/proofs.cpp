#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "constant-upper-bound")) {
        puts("1 1000000000\n1000000000 1000000000");
    } else if (!strcmp(argv[1], "overflow-page-sum")) {
        puts("10 5");
        for (int i = 1; i <= 10; i++) printf("%d %d\n", 0, 1);
    } else if (!strcmp(argv[1], "logic-negative-pages")) {
        puts("2 3\n100 1\n0 1");
    } else if (!strcmp(argv[1], "slow-page-by-page")) {
        puts("200000 1000000000");
        for (int i = 1; i <= 200000; i++) printf("%d %d\n", i, 1000 + i);
    } else {
        return 2;
    }
}
