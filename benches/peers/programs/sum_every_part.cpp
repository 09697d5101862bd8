// The greatest sum of a part of an array, from its definition.
#include <bits/stdc++.h>

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> a(n);
    for (auto &value : a) std::cin >> value;
    long long best = a[0];
    for (int start = 0; start < n; start++) {
        long long sum = 0;
        for (int end = start; end < n; end++) {
            sum += a[end];
            if (sum > best) best = sum;
        }
    }
    std::cout << best << '\n';
}
