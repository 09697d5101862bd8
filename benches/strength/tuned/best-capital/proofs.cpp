#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "overflow-int-people" || stem == "constant-infinity") {
        puts("200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", 20000, i < 200000 ? ' ' : '\n');
        for (int i = 1; i < 200000; i++) printf("%d %d 1000\n", i, i + 1);
    } else if (stem == "logic-centroid-of-towns") {
        puts("2\n3 9\n2 1 1");
    } else if (stem == "logic-skips-root") {
        puts("2\n9 1\n2 1 4");
    } else if (stem == "slow-every-capital") {
        puts("200000");
        for (int i = 1; i <= 200000; i++) printf("%d%c", 7, i < 200000 ? ' ' : '\n');
        for (int i = 2; i <= 200000; i++) printf("%d %d 3\n", i / 2, i);
    } else {
        return 2;
    }
}
