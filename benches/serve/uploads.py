"""Sends self-check a rush of uploads, one in twenty of them a runaway, and watches the server's memory."""

import json
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

from server import memory_mib, parser, programs, serving, spread

RUNAWAY_EVERY = 20
PATIENCE_SECONDS = 900


def upload(link: str, program: bytes) -> float:
    """Gives the seconds until the report came. Anything but a report is an error."""
    head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="magic.cpp"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=edge", "Accept": "application/json"}
    request = urllib.request.Request(link + "check/magic", head + program + b"\r\n--edge--\r\n", headers)
    start = time.monotonic()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS) as reply:
        assert json.load(reply)["criteria"]
    return time.monotonic() - start


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--uploads", type=int, default=200)
    arguments.add_argument("--seconds", type=float, default=60)
    arguments.add_argument("--rounds", type=int, default=1)
    options = arguments.parse_args()
    usual, runaways = programs("magic"), programs("runaway")
    with serving(options.grade, "--spec", "magic") as (link, pid), ThreadPoolExecutor(options.uploads) as students:
        for number in range(1, options.rounds + 1):
            waits, memory = [], []
            for index in range(options.uploads):
                turn, place = divmod(index, RUNAWAY_EVERY)
                program = runaways[turn % len(runaways)] if place == 0 else usual[index % len(usual)]
                waits.append(students.submit(upload, link, program + f"\n// {number} {index}\n".encode()))
                time.sleep(options.seconds / options.uploads)
                memory.append(memory_mib(pid))
            failures = [error for wait in waits if (error := wait.exception())]
            if failures:
                sys.exit(f"{len(failures)} uploads got no report: {failures[0]}")
            print(f"round {number}: {len(waits)} reports; wait, s: {spread([wait.result() for wait in waits])}")
            quarters = ", ".join(f"{max(memory[len(memory) * n // 4 : len(memory) * (n + 1) // 4]):.0f}" for n in range(4))
            print(f"  the server's MiB: most in each quarter {quarters}; after the round {memory_mib(pid):.0f}")


if __name__ == "__main__":
    main()
