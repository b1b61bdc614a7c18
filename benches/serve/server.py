"""What the two benchmarks of `grade serve` share."""

import argparse
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PROJECT = Path(__file__).parents[2]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--grade", default=str(PROJECT / "target/release/grade"), help="the binary")
    return arguments


def programs(folder: str) -> list[bytes]:
    """The C++ programs of one folder of the corpus."""
    return [path.read_bytes() for path in sorted(PROJECT.glob(f"tests/corpus/{folder}/*/*.cpp"))]


@contextmanager
def serving(grade: str, *arguments: str) -> Iterator[tuple[str, int]]:
    """Runs a server on a free port, and gives its link and its process id."""
    with subprocess.Popen([grade, "serve", "--port", "0", *arguments], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip(), server.pid
        finally:
            server.terminate()
            server.communicate()


def memory_mib(pid: int) -> float:
    """The resident memory of a process."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmRSS")) / 1024


def spread(values: list[float]) -> str:
    ordered = sorted(values)
    median, high = ordered[len(ordered) // 2], ordered[len(ordered) * 95 // 100]
    return f"median {median:.1f}, 95th percentile {high:.1f}, most {ordered[-1]:.1f}"
