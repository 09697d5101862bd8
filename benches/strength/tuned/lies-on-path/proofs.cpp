#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "constant-log-17") {
        puts("200000 1");
        for (int i = 1; i < 200000; i++) printf("%d %d\n", i, i + 1);
        puts("1 200000 2");
    } else if (stem == "logic-any-ancestor" || stem == "logic-lca-of-ancestor") {
        puts("2 1\n2 1\n2 2 1");
    } else if (stem == "slow-climb") {
        puts("200000 200000");
        for (int i = 1; i < 200000; i++) printf("%d %d\n", i, i + 1);
        for (int i = 0; i < 200000; i++) printf("%d %d 1\n", 2 + i % 100, 200000 - i % 77);
    } else {
        return 2;
    }
}
