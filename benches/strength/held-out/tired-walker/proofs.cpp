#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "constant-log-17")) {
        puts("200000 1");
        for (int i = 1; i <= 199999; i++) printf("%d %d\n", i, i + 1);
        puts("200000 1 150000");
    } else if (!strcmp(argv[1], "logic-ancestor-case")) {
        puts("2 3\n2 1\n2 2 0\n2 1 0\n2 2 1");
    } else if (!strcmp(argv[1], "logic-table-order")) {
        puts("6 1\n1 6\n6 5\n5 4\n4 3\n3 2\n2 1 4");
    } else if (!strcmp(argv[1], "slow-parent-steps")) {
        puts("200000 200000");
        for (int i = 1; i <= 199999; i++) printf("%d %d\n", i, i + 1);
        for (int i = 1; i <= 200000; i++) printf("%d %d %d\n", 200000 - i % 500, 1 + i / 500, 150000);
    } else {
        return 2;
    }
}
