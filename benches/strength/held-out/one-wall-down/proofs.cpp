#include <cstdio>
#include <cstring>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-no-walls")) {
        puts("2 2\n..\n..");
    } else if (!strcmp(argv[1], "logic-dedupe-by-size")) {
        puts("1 3\n.#.");
    } else if (!strcmp(argv[1], "constant-region-table")) {
        puts("1000 1000");
        for (int r = 0; r < 1000; r++) {
            for (int c = 0; c < 1000; c++) putchar((r + c) % 2 ? '.' : '#');
            puts("");
        }
    } else if (!strcmp(argv[1], "slow-flood-per-wall")) {
        puts("1000 1000");
        for (int r = 0; r < 1000; r++) {
            for (int c = 0; c < 1000; c++) putchar(r % 2 == 0 || c % 2 == 0 ? '.' : '#');
            puts("");
        }
    } else {
        return 2;
    }
}
