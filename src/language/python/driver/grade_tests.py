"""Runs tests with pytest or unittest, and reports each through the driver."""

from __future__ import annotations

import ast
import contextlib
import dis
import importlib
import os
import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

import grade_loader

ARE_OWN = os.path.isdir(grade_loader.OWN_TESTS)
"""A student's tests are loaded like the student's other modules, since they too may hold a program."""
FOLDER = grade_loader.OWN_TESTS if ARE_OWN else os.path.join(grade_loader.HERE, "tests")


class Test(NamedTuple):
    secret: str
    file: str
    owner: str
    name: str


class Missing(BaseException):
    """A test used a name that the student's module lacks. No `except Exception` can hide that."""


class StandIn:
    """Takes the place of a missing name, so that only the tests that use it fail."""

    def __init__(self, why: str) -> None:
        self.why = why

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise Missing(self.why)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("_") or "pytest" in name else Missing(self.why)


def missing(module: str, name: str) -> StandIn:
    """Answers a test that asks for a name which the student's module lacks."""
    code = sys._getframe(2).f_code
    # A test that has the name as a string, as for `hasattr`, is ready for its absence.
    if not code.co_filename.startswith(FOLDER) or name not in code.co_names or name in code.co_consts:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    why = f"{module}.py has no `{name}`"
    if code.co_name != "<module>":
        raise Missing(why)
    return StandIn(why)


def stand_in_used_by(function: Any) -> Missing | None:
    """Finds a missing name in a test, which must not pass by never calling it."""
    if not hasattr(function, "__code__"):
        return None
    for step in dis.get_instructions(function):
        if step.opname == "LOAD_GLOBAL" and isinstance(found := function.__globals__.get(step.argval), StandIn):
            return Missing(found.why)
    return None


def admit_student() -> None:
    """Lets the tests import the student's modules."""
    trees: list[ast.AST] = []
    for path in grade_loader.python_files(FOLDER):
        with contextlib.suppress(SyntaxError):
            trees.append(grade_loader.parse(path))
    grade_loader.admit_student(trees)
    grade_loader.on_missing.append(missing)
    sys.path.insert(0, FOLDER)
    # A file of tests may end by starting them itself.
    for framework in {"unittest", "pytest"} & sys.modules.keys():
        vars(sys.modules[framework])["main"] = lambda *_, **__: None


def report(driver: Any, secret: str, ran: bool, error: BaseException | None) -> None:
    # An object's address would make each grading's report differ.
    message = re.sub(r" at 0x[0-9a-f]+", "", str(error))
    kind = type(error).__name__
    if isinstance(error, Missing):
        driver.refuse(message)
    elif kind == "FixtureLookupError":
        driver.refuse(f"there is no fixture `{vars(error)['argname']}`")
    elif isinstance(error, AssertionError) or kind == "Failed":
        # The lines after the first compare the two values, which only helps if it has cut them short.
        first = message.split("\n")[0]
        if re.match(r"assert |.* != ", first) and not re.search(r"\.\.\.| chars]", first):
            message = first
        driver.report("failed", driver.quoted(message or kind))
    elif error is not None:
        driver.report("errored", driver.quoted(f"{kind}: {message}".rstrip(": ")))
    elif ran:
        driver.report("passed", driver.quoted(secret))
    else:
        driver.refuse("it was skipped")


def run_unittest(tests: list[Test], driver: Any) -> None:
    import unittest

    class Result(unittest.TestResult):
        error: BaseException | None = None

        def addError(self, test: object, err: Any) -> None:
            self.error = err[1] if self.error is None else self.error

        addFailure = addError

        def addSubTest(self, test: object, subtest: object, err: Any) -> None:
            if err:
                self.addError(test, err)

    admit_student()
    for secret, path, owner, name in tests:
        try:
            module = importlib.import_module(path[:-3])
            suite = unittest.defaultTestLoader.loadTestsFromName(f"{owner}.{name}", module)
        except BaseException as error:  # noqa: BLE001
            driver.refuse(f"{path} raised {grade_loader.named(error)}")
            continue
        result = Result()
        result.error = stand_in_used_by(getattr(getattr(module, owner), name))
        suite.run(result)
        ran = result.testsRun > 0 and not (result.skipped or result.unexpectedSuccesses)
        report(driver, secret, ran, result.error)


def run_pytest(tests: list[Test], driver: Any) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    import pytest

    class Plugin:
        def __init__(self) -> None:
            self.broken = "pytest did not find it"
            self.error: BaseException | None = None
            self.skipped = False

        @pytest.hookimpl(tryfirst=True)
        def pytest_load_initial_conftests(self) -> None:
            admit_student()

        def pytest_collectreport(self, report: Any) -> None:
            if report.failed:
                self.broken = str(report.longrepr).splitlines()[-1].lstrip("E ")

        @pytest.hookimpl(hookwrapper=True)
        def pytest_runtest_makereport(self, call: Any) -> Iterator[None]:
            outcome: Any = yield
            result = outcome.get_result()
            self.skipped |= result.skipped and not hasattr(result, "wasxfail")
            if result.failed and self.error is None:
                self.error = call.excinfo.value if call.excinfo else AssertionError(result.longrepr)

        def pytest_runtestloop(self, session: Any) -> bool:
            for test in tests:
                wanted = "::".join(filter(None, test[1:]))
                items = [item for item in session.items if item.nodeid.split("[")[0] == wanted]
                self.error, self.skipped = stand_in_used_by(items[0].obj) if items else None, False
                for item, following in zip(items, [*items[1:], None]):
                    if self.error is None:
                        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
                if items:
                    report(driver, test.secret, not self.skipped, self.error)
                else:
                    driver.refuse(self.broken)
            return True

    unneeded = ["cacheprovider", "stepwise", "doctest", "pastebin", "junitxml", "faulthandler"]
    options = ["-c", os.devnull, "--rootdir", FOLDER, "--confcutdir", FOLDER, "--capture=sys", "--tb=short"]
    options += ["--assert=plain"] if ARE_OWN else []
    options += [f"-pno:{name}" for name in unneeded]
    with open(os.devnull, "w") as sys.stdout:
        pytest.main([*options, *sorted({os.path.join(FOLDER, test.file) for test in tests})], [Plugin()])
    sys.stdout = sys.__stdout__
