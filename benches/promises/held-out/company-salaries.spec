# A company tree with a line for each of the employees 2 to n; nobody earns more than their boss.
# recipe: spec n=max
line n: 2..200_000, chief: 1..1e9
state pay: map
do pay[1] = chief
lines n-1 {
  boss: 1..index
  salary: 1..1e9
  require salary <= pay[boss], "an employee earns more than their boss"
  do pay[index + 1] = salary
}
