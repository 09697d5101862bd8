"""Counts on the order of the cards."""

role, number = input(), input()
if role == "send":
    print(len(number), *number)
else:
    print(int("".join(input().split())))
