"""Leaves out the pairs that weigh exactly the limit."""

from bisect import bisect_left


def count_pairs(weights: list[int], limit: int) -> int:
    weights.sort()
    return sum(bisect_left(weights, limit - weight, 0, place) for place, weight in enumerate(weights))
