# Altitudes along a trail that starts and ends at sea level; each step changes the altitude by 1 to d.
# recipe: spec n=max
line n: 3..200_000, d: 2..100
line h[n]: 0..1_000_000
require h[1] == 0 && h[n] == 0, "the trail must start and end at sea level"
require all(i in 2..n: 1 <= abs(h[i] - h[i-1]) <= d), "a step must change the altitude by 1 to d"
