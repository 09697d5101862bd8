#include <iostream>
#include <string>

int main() {
    std::string role;
    int number;
    std::cin >> role >> number;
    if (role == "send") {
        std::cout << __builtin_popcount(number) << '\n';
        for (int bit = 0; bit < 30; bit++) {
            if (number >> bit & 1) std::cout << bit << '\n';
        }
        return 0;
    }
    int x = 0;
    for (int bit; std::cin >> bit;) x |= 1 << bit;
    std::cout << x << '\n';
}
