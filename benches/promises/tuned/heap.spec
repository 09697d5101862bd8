# The array is a binary heap.
# recipe: spec n=max
line n: 1..200_000
line a[n]: 1..1e9
require all(i in 2..n: a[i/2] <= a[i])
