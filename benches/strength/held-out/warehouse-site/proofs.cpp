#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "constant-best-start")) {
        puts("200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", 100000000, i == 200000 ? '\n' : ' ');
        for (int i = 1; i <= 199999; i++) printf("%d %d\n", i, i + 1);
    } else if (!strcmp(argv[1], "overflow-subtree-weight")) {
        puts("100");
        for (int i = 1; i <= 100; i++) printf("%d%c", 100000000, i == 100 ? '\n' : ' ');
        for (int i = 1; i <= 99; i++) printf("%d %d\n", i, i + 1);
    } else if (!strcmp(argv[1], "logic-skips-leaves")) {
        puts("3\n1 1 9\n1 2\n2 3");
    } else if (!strcmp(argv[1], "logic-index-order")) {
        puts("3\n2 5 1\n3 1\n3 2");
    } else if (!strcmp(argv[1], "slow-climb")) {
        puts("200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", 100000000, i == 200000 ? '\n' : ' ');
        for (int i = 1; i <= 199999; i++) printf("%d %d\n", i, i + 1);
    } else {
        return 2;
    }
}
