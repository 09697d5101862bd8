#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-must-overlap")) {
        puts("1\n2 4\n1 2\n3 4");
    } else if (!strcmp(argv[1], "logic-takes-every-extension")) {
        puts("1\n3 6\n1 3\n2 4\n3 6");
    } else if (!strcmp(argv[1], "logic-right-end")) {
        puts("1\n1 4\n1 3");
    } else if (!strcmp(argv[1], "large-doubling-depth")) {
        puts("1\n200000 1000000000");
        for (int i = 1; i <= 200000; i++) printf("%d %d\n", (i - 1) * 5000 + 1, i * 5000);
    } else if (!strcmp(argv[1], "slow-rescan")) {
        puts("1\n200000 1000000000");
        for (int i = 1; i <= 200000; i++) printf("%d %d\n", (i - 1) * 5000 + 1, i * 5000);
    } else {
        return 2;
    }
}
