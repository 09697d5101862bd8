#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-late-cycle")) {
        puts("1\n3 3\n1 2\n2 3\n3 2");
    } else if (!strcmp(argv[1], "logic-one-source-one-sink")) {
        puts("1\n4 4\n1 2\n1 3\n2 4\n3 4");
    } else if (!strcmp(argv[1], "logic-repeated-result")) {
        puts("1\n2 2\n1 2\n1 2");
    } else if (!strcmp(argv[1], "large-edge-key")) {
        puts("1\n200000 199999\n1 100003\n100003 2");
        for (int i = 2; i < 200000; i++)
            if (i != 100003) printf("%d %d\n", i, i == 100002 ? i + 2 : i + 1);
    } else if (!strcmp(argv[1], "slow-rescan")) {
        puts("1\n200000 199999");
        for (int i = 1; i <= 199999; i++) printf("%d %d\n", i, i + 1);
    } else {
        return 2;
    }
}
