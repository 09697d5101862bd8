# Results of a round robin: X on the diagonal only, and mirrored cells are W and L, or both D.
# recipe: spec n=max
line n: 2..500
grid g[n][n]: char "WLDX"
require all(i in 1..n: g[i][i] == "X"), "the diagonal must be X"
require all(i in 2..n: all(j in 1..i-1: (g[i][j] == "W" && g[j][i] == "L") ||
  (g[i][j] == "L" && g[j][i] == "W") ||
  (g[i][j] == "D" && g[j][i] == "D"))), "the two results of a match disagree"
