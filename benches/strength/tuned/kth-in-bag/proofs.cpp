#include <cstdio>
#include <string>
using namespace std;

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    string stem = argv[1];
    if (stem == "constant-descent-bits") {
        puts("150001");
        for (int i = 1; i <= 150000; i++) printf("add %d\n", i);
        puts("kth 150000");
    } else if (stem == "logic-deletes-all-copies") {
        puts("5\nadd 1\nadd 1\nadd 2\ndel 1\nkth 1");
    } else if (stem == "logic-set-not-multiset") {
        puts("4\nadd 1\nadd 1\nadd 2\nkth 2");
    } else if (stem == "slow-walk-multiset") {
        puts("200000");
        for (int i = 1; i <= 100000; i++) printf("add %d\n", i);
        for (int i = 1; i <= 100000; i++) printf("kth %d\n", 100000 - i % 1000);
    } else {
        return 2;
    }
}
