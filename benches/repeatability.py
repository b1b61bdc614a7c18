#!/usr/bin/env python3
"""Grade one awkward class many times, and exit with 1 if any student's report differs.

The class has programs that hang, sleep, draw random numbers, fill memory and read stray memory. It is
graded with --jobs 1, with --jobs 16, and with --jobs 16 while other processes keep every core busy.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

SPEC = """\
format = 1
limits = { cpu_seconds = 0.6, wall_seconds = 0.3, memory_mb = 128 }

[dialogue.numbers]
each.n = [-1, 11, 12, 13, 14, 15]
input = ["{{ n }}"]

[[criterion]]
id = "double"
points = 6
split = "cases"
dialogue = "numbers"
check = [{ number = "2 * n" }]
"""

C = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(void) { int n, off = 0; printf("Number: "); scanf("%d", &n); BODY printf("Twice is %d\\n", 2 * n + off); }
"""
CPP = """\
#include <iostream>
#include <random>
int main() { int n, off = 0; std::cout << "Number: "; std::cin >> n; BODY std::cout << "Twice is " << 2 * n + off; }
"""
PYTHON = """\
import queue, random, threading, time
n, off = int(input("Number: ")), 0
BODY
print("Twice is", 2 * n + off)
"""
JAVA = """\
import java.util.*;
public class Main { public static void main(String[] args) {
    System.out.print("Number: "); int n = new Scanner(System.in).nextInt(), off = 0;
    BODY System.out.println("Twice is " + (2 * n + off)); } }
"""
SECOND_THREAD = """\
import queue, sys, threading
typed = queue.Queue()
threading.Thread(target=lambda: [typed.put(int(line)) for line in sys.stdin], daemon=True).start()
while True:
    print("Number:")
    n = typed.get()
    BODY
    print("Twice is", 2 * n)
"""

# Each kind of program: its file, its frame and its fault. SALT differs from student to student.
KINDS = {
    "right": ("main.c", C, ""),
    "hangs": ("main.c", C, "while (n < 0);"),
    "blocks": ("main.c", C, "if (n < 0) pause();"),
    "slow": ("main.c", C, "for (volatile int i = 0; i < 30000000 + SALT; i++);"),
    "fills-memory": ("main.c", C, "while (n < 0) memset(malloc(1 << 20), 1, 1 << 20);"),
    "stray-memory": ("main.c", C, "off = ((long)&n >> 4 ^ (long)malloc(SALT) >> 12) & 1;"),
    "seeds-by-time": ("main.c", C, "srand(time(0) + n + SALT); off = rand() % 2;"),
    "random-device": ("main.cpp", CPP, "off = (std::random_device()() + SALT) % 2;"),
    "python-random": ("main.py", PYTHON, "off = (random.randrange(2) + SALT) % 2"),
    "python-set": ("main.py", PYTHON, "off = int(next(iter({'0', '1', '0' * SALT})))"),
    "python-memory": ("main.py", PYTHON, "kept = []\nwhile n < 0: kept.append(b'x' * 99999)"),
    "python-sleeps": ("main.py", PYTHON, "time.sleep(SALT)"),
    "second-thread": ("main.py", SECOND_THREAD, "sum(range(500000 + SALT))"),
    "java-hangs": ("Main.java", JAVA, "while (n < 0) off += SALT;"),
    "java-random": ("Main.java", JAVA, "off = (new Random().nextInt(2) + (int) (Math.random() * SALT)) % 2;"),
}


def write_class(folder: Path, size: int) -> None:
    kinds = list(KINDS.items())
    for number in range(size):
        kind, (name, frame, fault) = kinds[number % len(kinds)]
        student = folder / f"{kind}-{number}"
        student.mkdir(parents=True)
        (student / name).write_text(frame.replace("BODY", fault.replace("SALT", str(number + 2))))


@contextmanager
def load(processes: int) -> Iterator[None]:
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(processes)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def reports(grader: Path, folder: Path, jobs: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        command = [grader, "batch", "--spec", folder / "spec.toml", folder / "class", "--out", out]
        subprocess.run([*map(str, command), f"--jobs={jobs}"], check=True, stdout=subprocess.DEVNULL)
        students = json.loads((out / "results.json").read_text())["students"]
    return {student["id"]: student["report"] for student in students}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grader", type=Path, default=Path("target/release/grade"))
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--spinners", type=int, default=2 * (os.cpu_count() or 1))
    args = parser.parse_args()
    first: dict[str, Any] = {}
    moved: set[str] = set()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "spec.toml").write_text(SPEC)
        write_class(folder / "class", args.students)
        for jobs, spinners in [(1, 0), (16, 0), (16, args.spinners)] * args.rounds:
            began = time.monotonic()
            with load(spinners):
                latest = reports(args.grader, folder, jobs)
            first = first or latest
            differ = [student for student in first if first[student] != latest[student]]
            print(f"--jobs {jobs:<2}  {spinners} spinners  {time.monotonic() - began:5.0f} s  {len(differ)} differ")
            for student in set(differ) - moved:
                print(f"  {student}\n    {json.dumps(first[student])}\n    {json.dumps(latest[student])}")
            moved.update(differ)
    print("Students by score:", dict(sorted(Counter(report["score"] for report in first.values()).items())))
    print(f"{len(first) - len(moved)} of {len(first)} reports were the same every time.")
    return 1 if moved else 0


if __name__ == "__main__":
    sys.exit(main())
