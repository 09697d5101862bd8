#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "logic-empty-middle") {
        puts("3\n0 0 0");
    } else if (stem == "logic-no-divisibility") {
        puts("3\n0 0 1");
    } else if (stem == "overflow-int-ways" || stem == "slow-scan-second-cut") {
        puts("200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", 0, i < 200000 ? ' ' : '\n');
    } else if (stem == "overflow-int-prefix") {
        puts("3\n1000000000 1000000000 1000000000");
    } else {
        return 2;
    }
}
