#!/usr/bin/env python3
"""Grades sample programs with old and new compilers and interpreters, and compares the marks.

The marks to match are those with the machine's own toolchain. Needs micromamba, and exits 1 if a
mark differs.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
USUAL_PATH = f"/usr/bin:{os.environ['PATH']}"
C, JAVA, PYTHON = {".c", ".cpp"}, {".java"}, {".py"}

# Each toolchain's packages on conda-forge, and the source files that it is tried on.
TOOLCHAINS = {
    "gcc-9": (["gcc=9", "gxx=9"], C),
    "gcc-16": (["gcc=16", "gxx=16"], C),
    "clang-21": (["clang=21", "clangxx=21", "compiler-rt=21"], C),
    "java-8": (["openjdk=8"], JAVA),
    "java-25": (["openjdk=25"], JAVA),
    "python-3.8": (["python=3.8", "pytest"], PYTHON),
    "python-3.14": (["python=3.14", "pytest"], PYTHON),
}


@dataclass(frozen=True)
class Sample:
    spec: Path
    program: Path

    def suffixes(self) -> set[str]:
        return {path.suffix for path in [self.program, *self.program.rglob("*")]}


@dataclass
class Result:
    toolchain: str
    marks: dict[str, tuple[str, float]]
    # Why there is no grade, if there is none.
    refusal: str = ""


def samples(every: int) -> Iterator[Sample]:
    """Yields every so-manyth program of the corpus, and all those of the example course."""
    for spec in sorted(PROJECT.glob("specs/*.toml")):
        programs = sorted((PROJECT / "tests/corpus" / spec.stem).glob("*-*"))
        yield from (Sample(spec, program) for program in programs[::every])
    for spec in sorted(PROJECT.glob("specs/examples/*.toml")):
        for pattern in ["solution*", "ok-*", "bad-*"]:
            programs = sorted(spec.with_suffix("").glob(pattern))
            yield from (Sample(spec, program) for program in programs)


def install(name: str, folder: Path) -> Path:
    """Installs a toolchain unless it is there, and returns the folder of its commands."""
    prefix = folder.resolve() / name
    if not (prefix / "bin").is_dir():
        create = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", prefix, *TOOLCHAINS[name][0]], check=True)
    return prefix / "bin"


def grade(grader: Path, sample: Sample, path: str) -> Result:
    run = subprocess.run(
        [str(grader), "--format", "json", "--spec", str(sample.spec), str(sample.program)],
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    if run.returncode == 2:
        return Result("", {}, run.stderr.strip())
    report = json.loads(run.stdout)
    marks = {one["id"]: (one["status"], one["score"]) for one in report["criteria"]}
    return Result(report.get("toolchain") or "", marks)


def compare(grader: Path, usual: dict[Sample, Result], path: str) -> bool:
    """Grades each sample with the tools on `path`, and tells whether all were graded alike."""
    same, refused, names = 0, 0, set()
    for sample, expected in usual.items():
        result = grade(grader, sample, path)
        name = sample.program.relative_to(PROJECT)
        names.add(result.toolchain)
        if result.marks == expected.marks and not expected.refusal:
            same += 1
        elif result.refusal:
            refused += 1
            print(f"  no grade   {name}: {result.refusal}")
        else:
            moved = {key: mark for key, mark in result.marks.items() if mark != expected.marks.get(key)}
            print(f"  DIFFERENT  {name}: {moved} {expected.refusal}")
    different = len(usual) - same - refused
    print(f"  {same} the same, {refused} with no grade, {different} different; used {sorted(names - {''})}")
    return same > 0 and different == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(TOOLCHAINS), help=f"of {', '.join(TOOLCHAINS)}")
    parser.add_argument("--grader", type=Path, default=PROJECT / "target/debug/grade")
    parser.add_argument("--folder", type=Path, default=PROJECT / "target/toolchains", help="where they are installed")
    parser.add_argument("--every", type=int, default=4, help="take every Nth program of the corpus")
    options = parser.parse_args()
    if unknown := set(options.names) - set(TOOLCHAINS):
        parser.error(f"there is no toolchain {min(unknown)}")

    grader = options.grader.resolve()
    usual: dict[Sample, Result] = {}
    all_agree = True
    with tempfile.TemporaryDirectory() as other_tools:
        # Nothing else is on PATH, so that the machine's own compiler cannot stand in.
        for tool in ["bwrap", "python3"]:
            if found := shutil.which(tool, path=USUAL_PATH):
                Path(other_tools, tool).symlink_to(found)
        for name in options.names:
            print(name, flush=True)
            chosen = [one for one in samples(options.every) if one.suffixes() & TOOLCHAINS[name][1]]
            for sample in chosen:
                if sample not in usual:
                    usual[sample] = grade(grader, sample, USUAL_PATH)
            path = f"{install(name, options.folder)}:{other_tools}"
            all_agree &= compare(grader, {sample: usual[sample] for sample in chosen}, path)
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
