# Only the interactor reads this. It tells the solution n.
const MAX_N = 2_000_000_000
line n: 1..MAX_N, first_bad: 1..n
