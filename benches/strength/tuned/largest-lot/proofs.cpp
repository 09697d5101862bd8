#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "logic-stack-not-flushed") {
        puts("1 1\n.");
    } else if (stem == "logic-no-left-extension") {
        puts("2 5\n#..#.\n.#...");
    } else if (stem == "constant-square-grid" || stem == "slow-expand-columns") {
        puts("5 200000");
        for (int i = 0; i < 5; i++) puts(string(200000, '.').c_str());
    } else {
        return 2;
    }
}
