#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "logic-vertical-sign") {
        puts("2\n0 -1 0 0\n1 0 1 -1");
    } else if (stem == "logic-not-reduced") {
        puts("2\n-1 0 0 0\n-1 0 1 0");
    } else if (stem == "large-double-slope") {
        puts("2\n0 0 1000000000 999999999\n0 0 999999999 999999998");
    } else if (stem == "overflow-int-pairs" || stem == "slow-all-pairs") {
        puts("200000");
        for (int i = 0; i < 200000; i++) printf("0 0 1 %d\n", i);
    } else {
        return 2;
    }
}
