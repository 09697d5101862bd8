#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "logic-restart-on-mismatch") {
        puts("1\n5\nbbabb\nbbbab");
    } else if (stem == "logic-no-zero-shift") {
        puts("1\n3\nabc\nabc");
    } else if (stem == "logic-same-letters") {
        puts("1\n3\nabc\nacb");
    } else if (stem == "large-hash-wraps") {
        puts("1\n2049");
        for (int flip = 0; flip < 2; flip++) {
            for (int i = 0; i < 2048; i++) putchar('a' + (__builtin_parity(i) ^ flip));
            puts("c");
        }
    } else if (stem == "slow-try-every-shift") {
        string s(199999, 'a');
        printf("1\n200000\n%sb\n%sc\n", s.c_str(), s.c_str());
    } else {
        return 2;
    }
}
