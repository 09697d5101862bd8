# Some pair has the sum k.
# recipe: spec n=max
line n: 2..1000, k: 2..2e9
line a[n]: 1..1e9
require any(i in 1..n: any(j in i+1..n: a[i] + a[j] == k))
