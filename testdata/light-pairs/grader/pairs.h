#pragma once
#include <vector>

long long count_pairs(std::vector<int> weights, int limit);
