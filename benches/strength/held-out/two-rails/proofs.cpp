#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-third-pair")) {
        puts("6\n0 1\n0 0\n1 0\n2 0\n1 1\n2 1");
    } else if (!strcmp(argv[1], "overflow-cross")) {
        puts("5\n0 0\n65536 65536\n131072 262144\n196608 589824\n262144 1048576");
    } else if (!strcmp(argv[1], "large-angle-epsilon")) {
        puts("6\n0 0\n999999999 999999998\n1000000000 999999999\n0 5\n-1 9\n-2 13");
    } else if (!strcmp(argv[1], "slow-every-partner")) {
        puts("200000\n0 1");
        for (int i = 1; i <= 199996; i++) printf("%d %d\n", i, 0);
        puts("-5 7\n-9 20\n-2 100");
    } else {
        return 2;
    }
}
