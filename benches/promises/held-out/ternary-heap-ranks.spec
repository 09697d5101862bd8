# Ranks 1 to n stored as a ternary max-heap in level order.
# recipe: spec t=1 n=max
line t: 1..10_000
repeat t {
  line n: 2..200_000
  line p[n]: 1..n
  require permutation(p)
  require all(i in 2..n: p[(i + 1) / 3] > p[i]), "a child outranks its parent"
}
require total(n) <= 200_000
