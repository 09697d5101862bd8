# Games of word chain: each word starts with the last letter of the word before, and none is said twice.
# recipe: spec t=1 n=max
line t: 1..1000
repeat t {
  line n: 2..200_000
  lines n { w: string "a-z" length 2..10 }
  require all(i in 2..n: w[i][1] == w[i-1][len(w[i-1])]), "the chain is broken"
  require distinct(w), "a word is said twice"
}
require total(n) <= 200_000
