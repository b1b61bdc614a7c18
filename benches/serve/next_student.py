"""Times a mark and "next unmarked" in Chromium, from the key to the painted page, in a large class."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from server import memory_mib, parser, programs, serving, spread

# The timer starts at the key, and stops after the first frame in which the page is no longer busy.
TIMER = """() => { window.elapsed = new Promise((resolve) => addEventListener("keydown", (key) => {
  const look = () => document.body.hasAttribute("aria-busy")
    ? requestAnimationFrame(look)
    : setTimeout(() => resolve(performance.now() - key.timeStamp));
  requestAnimationFrame(look);
}, { once: true })); }"""


def grade_class(grade: str, size: int, real: int, folder: Path) -> None:
    """Grades a class in which the first `real` students have a program. The rest take no time to grade."""
    sources = programs("magic")
    for number in range(size):
        own = folder / f"download/s{number:05}"
        own.mkdir(parents=True)
        name, text = ("magic.cpp", sources[number % len(sources)]) if number < real else ("notes.txt", b"")
        (own / name).write_bytes(text + f"\n// {number}\n".encode())
    batch = [grade, "batch", "--spec", "magic", "download", "--out", "graded"]
    subprocess.run(batch, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--students", type=int, default=2000)
    arguments.add_argument("--programs", type=int, default=200, help="how many students have a program")
    arguments.add_argument("--marks", type=int, default=100)
    options = arguments.parse_args()
    grade = str(Path(options.grade).resolve())
    times: dict[str, list[float]] = {"f": [], "n": []}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        grade_class(grade, options.students, options.programs, Path(folder))
        with serving(grade, f"{folder}/graded") as (link, pid):
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.context.add_cookies([{"name": "grade", "value": "name=Kim", "url": link}])
            page.goto(link + "next")
            for key in "fn" * options.marks:
                page.evaluate(TIMER)
                page.keyboard.press(key)
                times[key].append(page.evaluate("window.elapsed"))
            print(f"{page.inner_text('#done').strip()}; the server holds {memory_mib(pid):.0f} MiB")
    print(f"a mark is saved and shown, ms: {spread(times['f'])}")
    print(f"the next student appears, ms: {spread(times['n'])}")


if __name__ == "__main__":
    main()
