#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "overflow-prime-power") {
        puts("760022931226984428 563");
    } else if (stem == "constant-infinity") {
        puts("1000000000000000000 10");
    } else if (stem == "logic-largest-prime") {
        puts("9777072702574627 576");
    } else if (stem == "logic-strict-root") {
        puts("100 49");
    } else if (stem == "slow-factor-to-base") {
        puts("1000000000000000000 999999999989");
    } else {
        return 2;
    }
}
