// 200,000 people make more pairs than 32 bits can count.
#include <algorithm>

#include "pairs.h"

long long count_pairs(std::vector<int> weights, int limit) {
    std::sort(weights.begin(), weights.end());
    unsigned pairs = 0;
    for (auto person = weights.begin(); person != weights.end(); ++person) {
        pairs += std::upper_bound(weights.begin(), person, limit - *person) - weights.begin();
    }
    return pairs;
}
