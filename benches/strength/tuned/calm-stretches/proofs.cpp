#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "logic-erases-all-copies") {
        puts("1\n4 1\n1 2 1 3");
    } else if (stem == "logic-compares-ends") {
        puts("1\n5 3\n3 1 1 5 4");
    } else if (stem == "overflow-int-count" || stem == "slow-extend-each-start" || stem == "constant-sparse-levels") {
        puts("1\n200000 1000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", 1 + i % 1000, i < 200000 ? ' ' : '\n');
    } else {
        return 2;
    }
}
