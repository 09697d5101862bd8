#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "overflow-int-product") {
        puts("5000 2");
        for (int i = 1; i <= 5000; i++) printf("%d%c", 0, i < 5000 ? ' ' : '\n');
        puts("1 4000 5000 1000000\n2 1 5000");
    } else if (stem == "overflow-int-pending") {
        puts("2 3001\n0 0");
        for (int i = 0; i < 3000; i++) puts("1 1 2 1000000");
        puts("2 1 2");
    } else if (stem == "logic-last-node") {
        puts("1 2\n3\n1 1 1 -3\n2 1 1");
    } else if (stem == "slow-loop-over-range") {
        puts("200000 200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", i, i < 200000 ? ' ' : '\n');
        for (int i = 0; i < 100000; i++) puts("1 1 200000 7\n2 1 200000");
    } else {
        return 2;
    }
}
