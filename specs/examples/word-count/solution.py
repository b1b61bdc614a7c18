"""Count the words of one file into another."""

from __future__ import annotations

import sys
from collections import Counter
from pathlib import Path


def main(args: list[str]) -> int:
    """Do the work and return the exit code."""
    if len(args) != 2:
        print("usage: wordcount INPUT OUTPUT", file=sys.stderr)
        return 2
    try:
        text = Path(args[0]).read_text(encoding="utf-8")
    except OSError:
        print(f"cannot read {args[0]}", file=sys.stderr)
        return 1
    words = text.lower().split()
    lines = [f"{word} {count}\n" for word, count in Counter(words).most_common()]
    Path(args[1]).write_text("".join(lines), encoding="utf-8")
    print(f"{len(words)} words")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
