"""Makes one call, or runs some tests, against a student's modules, and reports what happened.

The arguments are the kind of task, the student's main file, the seconds that a statement at the
top of a module may take, another name under which the main file can be imported, and the folders
of the modules.
"""

# Running the student's code, and catching all that it raises, is the job here.
# ruff: noqa: S102, BLE001

from __future__ import annotations

import ast
import builtins
import os
import sys

from grade_loader import ALIASES, MAIN, admit_student, called_in, problems

TYPE_CHECKING = False  # `typing` takes longer to import than most calls take to run.
if TYPE_CHECKING:
    from typing import Any

KIND = sys.argv[1]
DEEPEST = 12  # A value that is nested more deeply probably contains itself.
ESCAPES = {code: f"\\u{code:04x}" for code in [*range(32), ord('"'), ord("\\")]}

results = open(".grade-result", "w", encoding="utf-8", errors="replace")  # noqa: SIM115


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
    elif type(type(x)).__module__ == "enum":
        tag, json = "text", quoted(str(x.name))
    elif hasattr(x, "__iter__") or hasattr(x, "__getitem__") and hasattr(x, "__len__"):
        tag, json = "list", listed(x)
    else:
        tag, json = "other", quoted(f"an object of class {type(x).__name__}")
    return f'{{"{tag}":{json}}}'


def call(statements: str, last: str, wants_value: str) -> None:
    try:
        tree = ast.parse(f"{statements}\n{last}", "<call>")
    except SyntaxError as error:
        refuse(str(error))
        return
    others = [name for name in admit_student([tree]) if name.isidentifier() and not name.startswith("__")]
    main = os.path.basename(MAIN)[:-3]
    if main not in others:
        ALIASES.append(main := "grade_main")
    modules = {name: __import__(name) for name in [*others, *ALIASES, main]}
    # A function or a class comes before a module of the same name, and the main file's before others.
    names: dict[str, Any] = dict(modules)
    for name in [*others, main]:
        names.update(vars(modules[name]))
    # The call's `list(...)` is Python's, although the student's program has a variable of that name.
    for name in called_in(tree) & vars(builtins).keys() & names.keys():
        if not callable(names[name]):
            del names[name]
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
