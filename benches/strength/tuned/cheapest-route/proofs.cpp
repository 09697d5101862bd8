#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "constant-infinity") {
        puts("200000 199999");
        for (int i = 1; i < 200000; i++) printf("%d %d 1000000000\n", i, i + 1);
    } else if (stem == "overflow-int-heap-key") {
        puts("5 4\n1 2 1000000000\n2 3 1000000000\n3 4 1000000000\n4 5 1000000000");
    } else if (stem == "logic-final-on-push") {
        puts("3 3\n2 1 1\n3 1 8\n3 2 1");
    } else if (stem == "slow-stale-entries") {
        puts("100003 200000");
        for (int i = 2; i <= 100001; i++) printf("1 %d %d\n%d 100002 %d\n", i, i, i, 1000000 - 2 * i);
    } else if (stem == "slow-spfa") {
        puts("100000 199997");
        for (int i = 100000; i >= 2; i--) printf("1 %d %d\n", i, 3 * i);
        for (int i = 2; i < 100000; i++) printf("%d %d 1\n", i, i + 1);
    } else {
        return 2;
    }
}
