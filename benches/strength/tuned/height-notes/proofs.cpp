#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "logic-one-direction") {
        puts("1\n3 1\n2 1 1");
    } else if (stem == "logic-first-component") {
        puts("2\n3 2\n2 1 2\n3 2 -2\n3 2\n3 2 2\n3 2 1");
    } else if (stem == "logic-last-list-kept") {
        puts("2\n2 1\n1 2 1\n2 1\n1 2 2");
    } else if (stem == "overflow-int-heights") {
        puts("1\n5 5\n1 2 1000000000\n2 3 1000000000\n3 4 1000000000\n4 5 1000000000\n5 1 294967296");
    } else if (stem == "slow-plain-union") {
        puts("1\n200000 199999");
        for (int i = 2; i <= 200000; i++) printf("%d 1 5\n", i);
    } else {
        return 2;
    }
}
