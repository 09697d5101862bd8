# Cables are laid (1) and cut (2), and connectivity is asked (3); only an absent cable is laid, only a present one cut.
# recipe: spec n=max q=max
line n: 2..200_000, q: 1..200_000
state cables: set
lines q {
  type: 1..3
  u: 1..n-1
  v: u+1..n
  if type == 1 { require !contains(cables, u, v), do insert(cables, u, v) }
  if type == 2 { require contains(cables, u, v), do remove(cables, u, v) }
}
