# The matrix is symmetric, with a zero diagonal.
# recipe: spec n=max
line n: 1..500
grid a[n][n]: 0..99
require all(i in 1..n: a[i][i] == 0)
require all(i in 1..n: all(j in 1..n: a[i][j] == a[j][i]))
