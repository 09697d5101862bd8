# Each query is one of the values.
# recipe: spec n=max q=max
line n: 1..200_000, q: 1..200_000
line a[n]: 1..1e9
lines q { x: 1..1e9, require contains(a, x) }
