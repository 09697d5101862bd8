# No two neighbours are equal.
# recipe: spec n=max
line n: 1..200_000
line a[n]: 1..3
require all(i in 1..n-1: a[i] != a[i+1])
