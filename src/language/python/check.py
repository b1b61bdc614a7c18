"""Prints this Python's version and what it lacks, and then parses a program's files.

The arguments are the modules to look for, the packages to look for, and the files.
"""

import sys


def has_module(name: str) -> bool:
    return any(finder.find_spec(name, None) for finder in sys.meta_path)


def has_package(name: str) -> bool:
    if has_module(name):
        return True
    # This import takes longer than all the rest.
    from importlib import metadata

    return any(True for _ in metadata.distributions(name=name))


def main() -> None:
    modules, packages, *paths = sys.argv[1:]
    print(sys.version.split()[0])
    print(*(name for name in modules.split() if not has_module(name)))
    print(*(name for name in packages.split() if not has_package(name)))
    sys.tracebacklimit = 0
    for path in paths:
        with open(path, encoding="utf-8") as file:
            compile(file.read(), path, "exec")


main()
