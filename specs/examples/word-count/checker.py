"""Judge a file of word counts: `checker.py counts` or `checker.py order`."""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from itertools import pairwise

Row = tuple[str, int]


def read_rows(written: str) -> list[Row]:
    """Return the lines that hold one word and one number, either way round."""
    rows = []
    for line in written.lower().splitlines():
        words = re.findall(r"[a-z]+", line)
        numbers = re.findall(r"[0-9]{1,9}", line)
        if len(words) == 1 and len(numbers) == 1:
            rows.append((words[0], int(numbers[0])))
    return rows


def fault_in_counts(rows: list[Row], text: str) -> str | None:
    """Describe the first word that is not listed once with its count."""
    wanted = Counter(text.lower().split())
    for word, count in wanted.items():
        listed = [number for name, number in rows if name == word]
        if len(listed) != 1:
            return f"'{word}' is on {len(listed)} lines of the file"
        if listed[0] != count:
            return f"'{word}' has the count {listed[0]}, not {count}"
    for word, _ in rows:
        if word not in wanted:
            return f"'{word}' is not in the text"
    return None


def fault_in_order(rows: list[Row]) -> str | None:
    """Judge the program's own counts, so that a wrong count costs nothing here."""
    if len(rows) < 2:
        return "the file has no list of words"
    for (first, above), (second, below) in pairwise(rows):
        if above < below:
            return f"'{first}' ({above}) comes before '{second}' ({below})"
    return None


def main() -> None:
    """Read the run from standard input and print the verdict."""
    run = json.load(sys.stdin)
    rows = read_rows(run["reply"])
    if sys.argv[1] == "order":
        fault = fault_in_order(rows)
    else:
        fault = fault_in_counts(rows, run["variables"]["text"])
    verdict = {"passed": False, "message": fault} if fault else {"passed": True}
    print(json.dumps(verdict))


if __name__ == "__main__":
    main()
