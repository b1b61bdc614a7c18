"""Makes one call, or runs some tests, against a student's modules, and reports what happened.

The arguments are the kind of task, the student's main file, the seconds that a statement at the
top of a module may take, another name under which the main file can be imported, and the folders
of the modules.
"""

# Running the student's code, and catching all that it raises, is the job here.
# ruff: noqa: S102, BLE001

from __future__ import annotations

import ast
import itertools
import os
import signal
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import FrameType, ModuleType

TYPE_CHECKING = False  # `typing` takes longer to import than most calls take to run.
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any, NoReturn

KIND, MAIN, SECONDS, ALIAS = sys.argv[1:5]
ALIASES = [ALIAS] if ALIAS else []
HERE = os.path.dirname(__file__)
ROOT = os.path.dirname(HERE)
MAIN = os.path.join(ROOT, MAIN)
FOLDERS = [os.path.dirname(MAIN), *(os.path.join(ROOT, folder) for folder in sys.argv[5:-1])]
DEEPEST = 12  # A value that is nested more deeply probably contains itself.
ESCAPES = {code: f"\\u{code:04x}" for code in [*range(32), ord('"'), ord("\\")]}
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign)

results = open(".grade-result", "w", encoding="utf-8", errors="replace")  # noqa: SIM115
problems: list[str] = []
"""The errors of definitions that could not be made, which explain a missing name."""


class Interrupted(BaseException):
    """Stops code at the top of a module that turns out to be the program itself."""


def interrupt(*_: object) -> NoReturn:
    """Raises now, and again on the next line of any `except:` that would go on."""

    def trace(_frame: FrameType, event: str, _value: object) -> None:
        if event == "line":
            raise Interrupted

    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code is not Loader.exec_module.__code__:
        frame.f_trace = trace if frame.f_code.co_filename != __file__ else None
        frame = frame.f_back
    sys.settrace(lambda *_: None)
    raise Interrupted


class Guard:
    """A standard stream that neither reads nor writes while a module loads. A module may keep it."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def __iter__(self) -> Iterator[str]:
        return iter(self.readline, "")

    def __getattr__(self, name: str) -> Any:
        member = getattr(self.stream, name)

        def guarded(*args: Any) -> Any:
            if not isinstance(sys.stdin, Guard):
                return member(*args)
            if name == "fileno":  # This keeps `input` from going round the guard.
                raise OSError
            return len(args[0]) if name == "write" else interrupt()

        if name in ("read", "readline", "readlines", "write", "fileno"):
            return guarded
        return Guard(member) if name == "buffer" else member


def inner_definitions(node: ast.AST) -> Iterator[ast.FunctionDef | ast.ClassDef]:
    """The functions and classes inside the `if`, `try` and loops of a module."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.ClassDef)):
            yield child
        elif isinstance(child, (ast.stmt, ast.ExceptHandler)) and not isinstance(child, DEFINITIONS):
            yield from inner_definitions(child)


def is_demonstration(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        return getattr(statement.value.func, "id", "") in ("print", "main")
    return isinstance(statement, ast.Assert)


class Loader(SourceFileLoader):
    """Loads a student's module one statement at a time, so that its program is no obstacle."""

    def exec_module(self, module: ModuleType) -> None:
        with open(self.path, encoding="utf-8") as file:
            tree = ast.parse(file.read(), self.path)
        statements = tree.body
        futures = [one for one in statements if getattr(one, "module", "") == "__future__"]
        streams = sys.stdin, sys.stdout, sys.stderr
        sys.stdin, sys.stdout, sys.stderr = map(Guard, streams)
        signal.signal(signal.SIGVTALRM, interrupt)
        program_began = False
        inner = (one for one in inner_definitions(tree) if one not in statements and one.name not in vars(module))
        for statement in itertools.chain(statements, inner):
            defines = isinstance(statement, DEFINITIONS + ASSIGNMENTS)
            if is_demonstration(statement) or (program_began and not defines):
                continue
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0 if defines else float(SECONDS))
                code = compile(ast.Module([*futures, statement], []), self.path, "exec", dont_inherit=True)
                exec(code, vars(module))
            except (Interrupted, SystemExit):
                program_began |= not defines
            except Exception as error:
                if defines and not (isinstance(error, NameError) and isinstance(statement, ASSIGNMENTS)):
                    problems.append(f"line {statement.lineno} of {os.path.basename(self.path)} raised {named(error)}")
            finally:
                sys.settrace(None)
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        sys.stdin, sys.stdout, sys.stderr = streams


class Finder:
    """Gives the student's modules to `Loader`."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in ALIASES:
            return ModuleSpec(name, Loader(name, MAIN), origin=MAIN)
        spec = PathFinder.find_spec(name, path or FOLDERS)
        if not spec or not spec.origin or not spec.origin.startswith(ROOT) or spec.origin.startswith(HERE):
            return None
        spec.loader = Loader(name, spec.origin)
        return spec


def admit_student() -> list[str]:
    """Lets the student's modules be imported, even those with the name of a standard one."""
    names = [name[:-3] for folder in FOLDERS for name in sorted(os.listdir(folder)) if name.endswith(".py")]
    for name in {*names, *ALIASES} - {"pytest", "unittest", "grade_driver", "__main__"}:
        sys.modules.pop(name, None)
    sys.path.extend(FOLDERS)
    sys.meta_path.insert(0, Finder)
    sys.argv = [MAIN]
    return names


def named(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".rstrip(": ")


def quoted(text: str) -> str:
    return f'"{text.translate(ESCAPES)}"'


def report(tag: str, json: str) -> None:
    results.write(f'\n{{"{tag}":{json}}}')
    results.flush()


def refuse(why: str) -> None:
    report("refused", quoted(f"{why}; {problems[0]}" if problems else why))


def value(x: Any, depth: int = 0) -> str:
    def listed(items: Any) -> str:
        return f"[{','.join(value(item, depth + 1) for item in items)}]"

    if type(x).__module__ == "numpy":
        x = x.tolist()
    if x is None:
        return '"null"'
    if depth > DEEPEST:
        tag, json = "other", '"..."'
    elif isinstance(x, bool):
        tag, json = "bool", str(x).lower()
    elif isinstance(x, int):
        tag, json = "int", f'"{int(x)}"'
    elif isinstance(x, str):
        tag, json = "text", quoted(x)
    elif isinstance(x, float) or type(x).__module__ in ("decimal", "fractions"):
        tag, json = "double", f'"{float(x)!r}"'
    elif isinstance(x, dict):
        tag, json = "map", f"[{','.join(map(listed, x.items()))}]"
    elif isinstance(x, (set, frozenset)):
        tag, json = "set", listed(sorted(x, key=repr))
    elif hasattr(type(x), "__iter__"):
        tag, json = "list", listed(x)
    else:
        tag, json = "other", quoted(f"an object of class {type(x).__name__}")
    return f'{{"{tag}":{json}}}'


def call(statements: str, last: str, wants_value: str) -> None:
    others = [name for name in admit_student() if name.isidentifier() and not name.startswith("__")]
    main = os.path.basename(MAIN)[:-3]
    if main not in others:
        ALIASES.append(main := "grade_main")
    modules = {name: __import__(name) for name in [*others, *ALIASES, main]}
    # A function or a class comes before a module of the same name, and the main file's before others.
    names: dict[str, Any] = dict(modules)
    for name in [*others, main]:
        names.update(vars(modules[name]))
    try:
        exec(compile(statements, "<call>", "exec"), names)
        if wants_value:
            report("returned", f"[{value(eval(compile(last, '<call>', 'eval'), names))}]")
        else:
            exec(compile(last, "<call>", "exec"), names)
            report("returned", "[]")
    except SystemExit:
        raise
    except BaseException as error:
        place = error.__traceback__
        while place and place.tb_next:
            place = place.tb_next
        file = place.tb_frame.f_code.co_filename if place else ""
        # These errors come from the call itself, so no student's code chose to raise them.
        if file in ("<call>", __file__) and isinstance(error, (NameError, AttributeError, TypeError, SyntaxError, ImportError)):
            refuse(str(error))
        else:
            types = ",".join(quoted(one.__name__) for one in type(error).__mro__[:-1])
            report("threw", f'{{"types":[{types}],"message":{quoted(str(error))}}}')


def main() -> None:
    with open(".grade-task", encoding="utf-8") as file:
        words = file.read().split("\0")
    os.remove(".grade-task")
    if KIND == "call":
        call(*words[1:])
    else:
        import grade_tests

        tests = [grade_tests.Test(*words[at : at + 4]) for at in range(0, len(words), 4)]
        getattr(grade_tests, f"run_{KIND}")(tests, sys.modules[__name__])
    sys.stdout.flush()
    os._exit(0)  # No `atexit` function or thread of the student's gets a last word.


if __name__ == "__main__":
    main()
