#include <algorithm>

#include "pairs.h"

long long count_pairs(std::vector<int> weights, int limit) {
    std::sort(weights.begin(), weights.end());
    long long pairs = 0;
    for (int light = 0, heavy = weights.size() - 1; light < heavy;) {
        if (weights[light] + weights[heavy] <= limit) {
            pairs += heavy - light;
            light++;
        } else {
            heavy--;
        }
    }
    return pairs;
}
