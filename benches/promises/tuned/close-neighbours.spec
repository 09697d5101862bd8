# Neighbours differ by at most k.
# recipe: spec n=max
line n: 1..200_000, k: 1..100
line a[n]: 1..1e9
require all(i in 1..n-1: abs(a[i] - a[i+1]) <= k)
