# Stations at increasing positions; each trip goes between two different stations, given by position.
# recipe: spec n=max q=max
line n: 2..200_000, q: 1..200_000
line x[n]: -1e9..1e9
require increasing(x)
lines q {
  start: -1e9..1e9
  finish: -1e9..1e9
  require contains(x, start) && contains(x, finish), "a trip must start and end at a station"
  require start != finish
}
