#include <cstdio>
#include <cstring>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-reach-moves-back")) {
        puts("1\n4 2\nabba");
    } else if (!strcmp(argv[1], "overflow-total")) {
        puts("1\n200000 2");
        puts(string(200000, 'q').c_str());
    } else if (!strcmp(argv[1], "slow-extend")) {
        puts("1\n200000 100000");
        for (int i = 0; i < 200000; i++) putchar('a' + i % 3);
        puts("");
    } else if (!strcmp(argv[1], "logic-window-k-one")) {
        puts("1\n3 1\nabc");
    } else {
        return 2;
    }
}
