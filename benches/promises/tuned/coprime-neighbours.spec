# Neighbours share no factor.
# recipe: spec n=max
line n: 1..200_000
line a[n]: 1..1e9
require all(i in 1..n-1: gcd(a[i], a[i+1]) == 1)
