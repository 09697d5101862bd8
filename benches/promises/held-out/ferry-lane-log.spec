# Logs of a ferry lane with k places: + is an arrival and - a departure; it starts and ends empty.
# recipe: spec t=max n=max
line t: 1..5
repeat t {
  line n: 2..200_000, k: 1..50
  require n % 2 == 0
  line s: string "+-" length n
  require all(i in 1..n: 0 <= count(s[1..i], "+") - count(s[1..i], "-") <= k), "the lane must hold 0 to k cars"
  require count(s, "+") == count(s, "-"), "the lane must end empty"
}
require total(n) <= 1_000_000
