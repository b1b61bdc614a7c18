"""Show the mean, median and standard deviation of some measurements."""

from __future__ import annotations

import math


def median(values: list[float]) -> float:
    """Return the middle value, or the mean of the two middle values."""
    ordered = sorted(values)
    half = len(ordered) // 2
    if len(ordered) % 2 == 0:
        return (ordered[half - 1] + ordered[half]) / 2
    return ordered[half]


def main() -> None:
    """Read the measurements and show the three results."""
    count = int(input("How many measurements? "))
    values = [float(input("Measurement: ")) for _ in range(count)]
    mean = sum(values) / count
    variance = sum((value - mean) ** 2 for value in values) / count
    print(f"Mean: {mean:.6f}")
    print(f"Median: {median(values):.6f}")
    print(f"Standard deviation: {math.sqrt(variance):.6f}")


if __name__ == "__main__":
    main()
