from bisect import bisect_right


def count_pairs(weights: list[int], limit: int) -> int:
    weights.sort()
    return sum(bisect_right(weights, limit - weight, 0, place) for place, weight in enumerate(weights))
