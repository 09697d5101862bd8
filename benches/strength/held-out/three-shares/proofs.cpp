#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-no-remainder-check")) {
        puts("3\n1 1 2");
    } else if (!strcmp(argv[1], "logic-empty-middle")) {
        puts("3\n0 0 0");
    } else if (!strcmp(argv[1], "overflow-prefix")) {
        puts("6");
        for (int i = 1; i <= 6; i++) printf("%d%c", 1000000000, i == 6 ? '\n' : ' ');
    } else if (!strcmp(argv[1], "large-count-in-int")) {
        puts("200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", 0, i == 200000 ? '\n' : ' ');
    } else if (!strcmp(argv[1], "slow-second-cut")) {
        puts("200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", 0, i == 200000 ? '\n' : ' ');
    } else {
        return 2;
    }
}
