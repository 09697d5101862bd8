# Distinct prices, of which exactly one pair adds up to the value of a gift card.
# recipe: spec n=max
line n: 2..200_000, card: 3..2e9
line price[n]: 1..1e9
require distinct(price)
require count(i in 1..n: 2 * price[i] < card && contains(price, card - price[i])) == 1,
  "exactly one pair must add up to the card's value"
