#include <cstdio>
#include <cstring>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (!strcmp(argv[1], "logic-restart-match")) {
        puts("1\n5\nbabab\nbabba");
    } else if (!strcmp(argv[1], "logic-last-shift")) {
        puts("1\n3\nabc\ncab");
    } else if (!strcmp(argv[1], "large-wrapping-hash")) {
        puts("1\n2049");
        for (int k = 0; k < 2; k++) {
            for (int i = 0; i < 2048; i++) putchar('a' + (__builtin_parity(i) ^ k));
            puts("c");
        }
    } else if (!strcmp(argv[1], "slow-every-shift")) {
        puts("1\n200000");
        puts((string(199999, 'a') + "b").c_str());
        puts((string(199999, 'a') + "c").c_str());
    } else {
        return 2;
    }
}
