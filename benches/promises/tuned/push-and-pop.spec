# Nothing is taken from an empty stack.
# recipe: spec q=max
line q: 1..200_000
state s: stack
lines q { op: "push" | "pop" | "top", if op == "push" { x: 1..1e9, do push(s, x) } else { require len(s) > 0, if op == "pop" { do pop(s) } } }
