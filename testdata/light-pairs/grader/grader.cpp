#include <cstdio>

#include "pairs.h"

int main() {
    int n, limit;
    if (std::scanf("%d %d", &n, &limit) != 2) return 1;
    std::vector<int> weights(n);
    for (int& weight : weights) {
        if (std::scanf("%d", &weight) != 1) return 1;
    }
    std::printf("%lld\n", count_pairs(weights, limit));
}
