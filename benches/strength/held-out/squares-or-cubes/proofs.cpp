#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-left-end")) {
        puts("1\n4 10");
    } else if (!strcmp(argv[1], "large-double-sqrt")) {
        puts("1\n1 999999998000000000");
    } else if (!strcmp(argv[1], "constant-cube-bound")) {
        puts("1\n1 1000000000000000000");
    } else if (!strcmp(argv[1], "overflow-sixth-power")) {
        puts("1\n2 1000000000000000000");
    } else if (!strcmp(argv[1], "slow-all-cubes")) {
        puts("10000");
        for (int i = 1; i <= 10000; i++) printf("%lld %lld\n", 900000000000000000LL + i, 1000000000000000000LL - i);
    } else {
        return 2;
    }
}
