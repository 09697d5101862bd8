#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "logic-unused-erasures") {
        puts("1\n2 1\nac");
    } else if (stem == "logic-pops-equal") {
        puts("1\n5 1\nabbbc");
    } else if (stem == "logic-single-pop") {
        puts("1\n5 3\naccca");
    } else if (stem == "constant-short-buffer") {
        puts("1\n200000 5");
        for (int i = 0; i < 200000; i++) putchar('a' + i / 8000);
        puts("");
    } else if (stem == "slow-rescan") {
        puts("1\n200000 190000");
        for (int i = 0; i < 200000; i++) putchar('a' + i / 8000);
        puts("");
    } else {
        return 2;
    }
}
