# Only what is present is deleted.
# recipe: spec n=max q=max
line n: 1..200_000, q: 1..200_000
line a[n]: 1..1e9
state bag: multiset = a
lines q {
  op: "add" | "del" | "ask"
  x: 1..1e9
  if op == "add" { do insert(bag, x) }
  if op == "del" { require contains(bag, x), do remove(bag, x) }
}
