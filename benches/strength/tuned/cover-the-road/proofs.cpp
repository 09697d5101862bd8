#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "logic-gap-of-one") {
        puts("1\n2 4\n1 3\n3 4");
    } else if (stem == "logic-last-not-farthest") {
        puts("2\n4 5\n2 3\n4 5\n1 5\n0 3\n5 5\n0 5\n2 4\n2 5\n0 1\n2 3");
    } else if (stem == "logic-end-unchecked") {
        puts("1\n2 3\n0 2\n0 2");
    } else if (stem == "constant-short-array" || stem == "slow-rescan-lamps") {
        puts("1\n200000 200000");
        for (int i = 0; i < 200000; i++) printf("%d %d\n", i, i + 1);
    } else {
        return 2;
    }
}
