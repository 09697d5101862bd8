# Wagons are coupled to and uncoupled from both ends of a train; a query asks about an existing position.
# recipe: spec q=max
line q: 1..200_000
state train: deque
lines q {
  op: "addfront" | "addback" | "dropfront" | "dropback" | "weigh"
  if op == "addfront" || op == "addback" { w: 1..1e9 }
  if op == "weigh" { k: 1..200_000, require k <= len(train), "there is no such wagon" }
  if op == "dropfront" || op == "dropback" { require len(train) > 0, "the train is empty" }
  if op == "addfront" { do push_front(train, index) }
  if op == "addback" { do push_back(train, index) }
  if op == "dropfront" { do pop_front(train) }
  if op == "dropback" { do pop_back(train) }
}
require count(op, "weigh") >= 1, "there must be a query"
