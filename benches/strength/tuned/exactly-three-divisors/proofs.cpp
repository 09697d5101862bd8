#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "logic-one-is-prime") {
        puts("1\n1");
    } else if (stem == "logic-strict-trial") {
        puts("1\n625");
    } else if (stem == "large-double-square-test") {
        puts("1\n999999874000003970");
    } else if (stem == "constant-small-sieve") {
        puts("1\n999999874000003969");
    } else if (stem == "slow-trial-to-root") {
        puts("500");
        for (int i = 0; i < 500; i++) printf("%lld\n", 999999937LL * 999999937LL);
    } else {
        return 2;
    }
}
