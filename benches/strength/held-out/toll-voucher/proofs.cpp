#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-shortest-then-halve")) {
        puts("3 3\n1 2 4\n2 3 4\n1 3 9");
    } else if (!strcmp(argv[1], "constant-infinity")) {
        puts("100000 99999");
        for (int i = 1; i <= 99999; i++) printf("%d %d %d\n", i, i + 1, 1000000000);
    } else if (!strcmp(argv[1], "overflow-heap-key")) {
        puts("12 11");
        for (int i = 1; i <= 11; i++) printf("%d %d %d\n", i, i + 1, 1000000000);
    } else if (!strcmp(argv[1], "slow-stale-entries")) {
        puts("100000 199997");
        for (int i = 2; i < 100000; i++) printf("1 %d %d\n%d 100000 %d\n", i, i, i, 1000000 - 2 * i);
        puts("1 100000 1000000000");
    } else if (!strcmp(argv[1], "logic-one-direction")) {
        puts("4 3\n1 3 2\n3 2 20\n2 4 2");
    } else {
        return 2;
    }
}
