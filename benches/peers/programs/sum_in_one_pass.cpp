// The greatest sum of a part of an array, by Kadane's algorithm.
#include <bits/stdc++.h>

int main() {
    int n;
    std::cin >> n;
    long long best = LLONG_MIN, sum = 0;
    for (long long value; n-- && std::cin >> value;) {
        sum = std::max(sum + value, value);
        best = std::max(best, sum);
    }
    std::cout << best << '\n';
}
