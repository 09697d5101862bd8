"""Run as `checker.py INPUT ANSWER FEEDBACK_FOLDER` after each pass. The folder lasts through both."""

import re
import sys
from pathlib import Path
from typing import NoReturn

ACCEPTED, REFUSED = 42, 43
MAX_CARDS, MAX_VALUE = 30, 29


def finish(status: int, message: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(message + "\n")
    sys.exit(status)


def main() -> None:
    role, x, *_ = Path(sys.argv[1]).read_text().split()
    words = sys.stdin.buffer.read().split()
    if not words or not all(re.fullmatch(rb"0|[1-9][0-9]{0,9}", word) for word in words):
        finish(REFUSED, "expected only numbers")
    first, *rest = map(int, words)
    sent = Path(sys.argv[3], "sent.txt")
    if role == "receive":
        if rest or first != int(sent.read_text()):
            finish(REFUSED, f"expected {sent.read_text()} and nothing else, found {first}")
        finish(ACCEPTED, "the number has arrived")
    if first != len(rest) or first > MAX_CARDS or any(card > MAX_VALUE for card in rest):
        finish(REFUSED, f"expected a count up to {MAX_CARDS}, and as many values up to {MAX_VALUE}")
    sent.write_text(x)
    # Sorting takes all that the order could tell.
    cards = " ".join(map(str, sorted(rest, reverse=True)))
    Path(sys.argv[3], "nextpass.in").write_text(f"receive\n{first}\n{cards}\n")
    finish(ACCEPTED, f"sent {first} cards")


main()
