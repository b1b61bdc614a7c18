"""Forks a copy of this Python for each order on the terminal.

It is imported as `sitecustomize`, before the program is read. Each copy returns from that import,
and Python goes on to run the program as after a plain start. The original runs none of its code.
"""

import gc
import os
import sys

# The `signal` module imports `enum`, which takes as long as several runs.
signals = sys.modules["_signal"]

# It lies in the build folder, which holds all of the program.
FOLDER = os.path.dirname(__file__)
ORDER = b"\x01"
AWAITED = (signals.SIGQUIT, signals.SIGCHLD)
# These draw a seed when they are imported, so each run imports them itself.
SEEDED = ("random", "statistics")


def step_aside() -> None:
    """Leaves the search path, and imports the system's own `sitecustomize`, if there is one."""
    sys.path.remove(FOLDER)
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


def import_ahead(wanted: "list[str]", own: "set[str]") -> None:
    """Imports the standard modules that the program will. Ends if one of its `own` could hide any."""
    before, search_path = set(sys.modules), sys.path[:]
    sys.path[:] = [folder for folder in sys.path if not folder.startswith(os.path.dirname(FOLDER))]
    for name in wanted:
        __import__(name)
    sys.path[:] = search_path
    if before.intersection(SEEDED) or own & (set(sys.modules) - before):
        os._exit(1)
    for name in SEEDED:
        sys.modules.pop(name, None)


def next_order() -> "list[str]":
    """The words of the next order. Lines before it are input that the last run left unread."""
    line = b""
    while not line.endswith(b"\n"):
        piece = os.read(0, 4096)
        if line or piece.startswith(ORDER):
            line += piece
    return [bytes.fromhex(word).decode() for word in line[1:].decode().split(" ")[:-1]]


def exit_code_of(child: int) -> str:
    """Waits for a run, and stops it on SIGQUIT. Another signal may stand for a limit, and gives no code."""
    while signals.sigwait(AWAITED) != signals.SIGQUIT:
        ended, status = os.waitpid(child, os.WNOHANG)
        if ended:
            return str(os.WEXITSTATUS(status)) if os.WIFEXITED(status) else ""
    os.kill(child, signals.SIGKILL)
    os.waitpid(child, 0)
    return "0"


def serve() -> None:
    """Returns only in a copy that is to make a run."""
    # Otherwise each copy's collector would write to every page that it shares with the original.
    gc.freeze()
    signals.pthread_sigmask(signals.SIG_BLOCK, AWAITED)
    while True:
        seed, clock, *arguments = next_order()
        child = os.fork()
        if child == 0:
            os.environ.update(GRADE_SEED=seed, GRADE_CLOCK_NS=clock, GRADE_RUN_PID=str(os.getpid()))
            sys.argv[1:] = arguments
            return
        os.write(1, ORDER + f"exit {exit_code_of(child)}.".encode())


step_aside()
import_ahead(os.environ.pop("GRADE_IMPORTS").split(), set(os.environ.pop("GRADE_OWN_MODULES").split("/")))
serve()
