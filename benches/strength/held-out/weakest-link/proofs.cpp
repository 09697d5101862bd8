#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-stack-not-flushed")) {
        puts("1\n1\n1");
    } else if (!strcmp(argv[1], "logic-greedy-ends")) {
        puts("1\n4\n4 6 1 5");
    } else if (!strcmp(argv[1], "overflow-product")) {
        puts("1\n5\n1000000000 1000000000 1000000000 1000000000 1000000000");
    } else if (!strcmp(argv[1], "slow-expand")) {
        puts("1\n200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", i, i == 200000 ? '\n' : ' ');
    } else if (!strcmp(argv[1], "logic-stale-sentinel")) {
        puts("2\n3\n9 9 9\n2\n4 4");
    } else {
        return 2;
    }
}
