#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-latest-raise-only")) {
        puts("1 3\n1\n2 9\n2 3\n1 1 5");
    } else if (!strcmp(argv[1], "logic-old-raises-apply")) {
        puts("1 3\n1\n2 9\n1 1 2\n1 1 5");
    } else if (!strcmp(argv[1], "overflow-group-gain")) {
        puts("4 1\n1 1 1 1\n2 1000000000");
    } else if (!strcmp(argv[1], "slow-raise-all")) {
        puts("200000 200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", 0, i == 200000 ? '\n' : ' ');
        for (int i = 1; i <= 200000; i++) printf("%d %d\n", 2, i);
    } else {
        return 2;
    }
}
