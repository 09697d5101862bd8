from pairs import count_pairs  # type: ignore[import-not-found]

_, limit = map(int, input().split())
print(count_pairs(list(map(int, input().split())), limit))
