#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-touching-ends")) {
        puts("2\n1 2\n2 3");
    } else if (!strcmp(argv[1], "overflow-all-pairs")) {
        puts("200000");
        for (int i = 1; i <= 200000; i++) printf("%d %d\n", i, 1000000 - i);
    } else if (!strcmp(argv[1], "logic-equal-ends-in-set")) {
        puts("3\n1 9\n2 9\n3 5");
    } else if (!strcmp(argv[1], "slow-sorted-scan")) {
        puts("200000");
        for (int i = 1; i <= 200000; i++) printf("%d %d\n", i, 1000000 - i);
    } else {
        return 2;
    }
}
