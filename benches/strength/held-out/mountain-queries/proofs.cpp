#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-flat-valley")) {
        puts("4 1\n2 1 1 2\n1 4");
    } else if (!strcmp(argv[1], "logic-strict-descent")) {
        puts("4 1\n1 3 2 2\n1 4");
    } else if (!strcmp(argv[1], "constant-jump-levels")) {
        puts("200000 1");
        for (int i = 1; i <= 200000; i++) printf("%d%c", i, i == 200000 ? '\n' : ' ');
        puts("1 200000");
    } else if (!strcmp(argv[1], "slow-walk")) {
        puts("200000 200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", i < 100000 ? i : 200001 - i, i == 200000 ? '\n' : ' ');
        for (int i = 1; i <= 200000; i++) printf("%d %d\n", 1 + i % 400, 200000 - i / 400);
    } else {
        return 2;
    }
}
