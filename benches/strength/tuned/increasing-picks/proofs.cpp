#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "logic-equal-allowed") {
        puts("2\n4 4");
    } else if (stem == "logic-total-unreduced") {
        puts("100");
        for (int i = 1; i <= 100; i++) printf("%d%c", i, i < 100 ? ' ' : '\n');
    } else if (stem == "overflow-int-query") {
        puts("1000");
        for (int i = 1; i <= 1000; i++) printf("%d%c", i, i < 1000 ? ' ' : '\n');
    } else if (stem == "slow-quadratic-dp") {
        puts("200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", i, i < 200000 ? ' ' : '\n');
    } else {
        return 2;
    }
}
