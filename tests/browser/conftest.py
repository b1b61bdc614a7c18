"""A browser, a small graded class, and servers that end with their test."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PROJECT = Path(__file__).parents[2]
GRADE = PROJECT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/grade"
ENVIRONMENT = os.environ | {"PATH": "/usr/bin:" + os.environ["PATH"], "XDG_CACHE_HOME": str(PROJECT / "target/tmp")}
PATIENCE_MS = 30_000

SPEC = """
format = 1
title = "Twice a number"

[[criterion]]
id = "twice"
points = 2
cases = [{ n = 3 }, { n = 8 }, { n = 11 }]
input = ["{{ n }}"]
check = [{ number = "2 * n" }]

[[criterion]]
id = "style"
points = 4
review = true
"""
CLASS = {
    "Ada Vance": "n = int(input('n? '))\nprint('Twice:', 2 * n)\n",
    "Zoë Müller": "print('I make it', 3 * int(input('<img src=x onerror=alert(1)> ')))\n",
    "Søren O'Neill": "n = int(input())\nprint('Result =', n + n + n)\n",
    "Bo Okoro": "n = int(input())\nprint(n +)\n",
}

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))


def press(page, keys):
    """Types with no pause, as a fast marker does, and waits until the page has caught up. `␛` is Esc."""
    for index, text in enumerate(keys.split("␛")):
        if index > 0:
            page.keyboard.press("Escape")
        page.keyboard.type(text)
    expect(page.locator("body[aria-busy]")).to_have_count(0)


def go_by(control):
    """Clicks, and waits for the next page with its scripts. The next step would otherwise race them."""
    with control.page.expect_navigation():
        control.click()


@contextmanager
def scripts_held_back(page):
    """Loads the page again as over a slow connection: its scripts come when the block ends."""
    held, is_over = [], False
    page.route("**/*.js", lambda route: route.continue_() if is_over else held.append(route))
    with page.expect_request("**/*.js"):
        page.reload(wait_until="commit")
    yield
    is_over = True
    for route in held:
        route.continue_()
    page.wait_for_load_state()


def hand_in(folder, programs, *options, spec=SPEC):
    """Grades each name's program, as a download from Moodle, into `folder/graded`."""
    (folder / "twice.toml").write_text(spec)
    for number, (name, program) in enumerate(programs.items(), start=5001):
        own = folder / f"download/{name}_{number}_assignsubmission_file"
        own.mkdir(parents=True, exist_ok=True)
        (own / "twice.py").write_text(program)
    batch = [GRADE, "batch", "--spec", "twice.toml", "download", "--out", "graded", *options]
    subprocess.run(batch, cwd=folder, env=ENVIRONMENT, check=True)
    return folder


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return hand_in(tmp_path_factory.mktemp("course"), CLASS)


@pytest.fixture
def serve():
    servers = []

    def start(*args):
        server = subprocess.Popen([GRADE, "serve", "--port", "0", *args], stdout=subprocess.PIPE, text=True, env=ENVIRONMENT)
        servers.append(server)
        return server.stdout.readline().strip()

    yield start
    for server in servers:
        server.kill()
        server.communicate()


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own. A script error, or a breach of the page's policy, fails the test."""
    contexts, errors = [], []

    def open_page(url, width=1280, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def marker(course, serve, visit, tmp_path):
    """Signs a marker in to the class in `tmp_path`, which is a fresh copy of `course` unless the test made its own."""
    link = None

    def sign_in(name, width=1280):
        nonlocal link
        if not (tmp_path / "graded").exists():
            shutil.copytree(course / "graded", tmp_path / "graded")
        link = link or serve(tmp_path / "graded")
        page = visit(link, width)
        page.get_by_label("Your name").fill(name)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        return page

    return sign_in
