"""A student checks a program."""

from conftest import go_by, scripts_held_back
from playwright.sync_api import expect

CORRECT = "print(2 * int(input()))"


def test_pasted_code_and_a_folder_on_a_phone(course, serve, visit):
    page = visit(serve("--spec", course / "twice.toml", "magic"), width=390)
    go_by(page.get_by_role("link", name="Twice a number"))
    check = page.get_by_role("button", name="Check")
    check.click()
    expect(page.get_by_role("alert")).to_contain_text("Choose your files")

    page.get_by_text("Or paste your code", exact=True).click()
    page.get_by_label("File name").fill("twice.py")
    page.get_by_label("Code").fill(CORRECT)
    check.click()
    expect(page.locator(".score strong")).to_have_text("2")

    page.locator("#folder").set_input_files(next(course.glob("download/Zoë*")))
    expect(page.locator("#both")).to_contain_text("not the code that you pasted")
    check.click()
    expect(page.locator(".score strong")).to_have_text("0")
    expect(page.locator(".source")).to_contain_text("<img src=x")
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.get_by_role("button", name="Use the pasted code").click()
    check.click()
    expect(page.locator(".score strong")).to_have_text("2")


def test_the_place_in_line_is_shown_and_leaving_frees_it(course, serve, visit, tmp_path):
    patient = tmp_path / "twice.toml"
    patient.write_text((course / "twice.toml").read_text() + "\n[limits]\nwall_seconds = 300\n")
    link = serve("--jobs", "1", "--queue", "1", "--spec", patient)

    def send(program):
        page = visit(link)
        files = page.evaluate_handle(
            "text => { const files = new DataTransfer(); files.items.add(new File([text], 'twice.py')); return files; }",
            program,
        )
        page.dispatch_event("#drop", "drop", {"dataTransfer": files})
        expect(page.locator("#chosen")).to_have_text("twice.py")
        page.get_by_role("button", name="Check").click()
        return page

    slow = send("import os\nos.read(os.pipe()[0], 1)")
    expect(slow.locator("#progress")).to_have_text("Running your program…")
    second = send(CORRECT)
    expect(second.locator("#progress")).to_have_text("You are number 1 in line.")
    expect(send(CORRECT).get_by_role("alert")).to_contain_text("Too many")
    slow.close()
    expect(second.locator(".score strong")).to_have_text("2")


def send_file(page, name, text):
    page.locator("#files").set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    page.get_by_role("button", name="Check").click()


def test_a_file_that_is_chosen_before_the_script_has_come_is_sent(course, serve, visit):
    page = visit(serve("--spec", course / "twice.toml"))
    with scripts_held_back(page):
        page.locator("#files").set_input_files({"name": "twice.py", "mimeType": "text/plain", "buffer": CORRECT.encode()})
    expect(page.locator("#chosen")).to_have_text("twice.py")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".score strong")).to_have_text("2")


def test_the_first_time_out_is_shown_at_once_and_stopping_frees_the_server(course, serve, visit, tmp_path):
    # With this many cases, the whole report would take longer than the test waits.
    cases = ", ".join(f"{{ n = {n} }}" for n in range(3, 103))
    spec = (course / "twice.toml").read_text().replace("{ n = 3 }, { n = 8 }, { n = 11 }", cases)
    (tmp_path / "twice.toml").write_text(spec + "\n[limits]\ncpu_seconds = 1\n")
    page = visit(serve("--jobs", "1", "--spec", tmp_path / "twice.toml"))
    send_file(page, "twice.py", "input()\nwhile True: pass")
    expect(page.locator("#slow")).to_contain_text("a loop that never ends")
    page.get_by_role("button", name="Stop here").click()
    expect(page.locator("#progress")).to_have_text("Stopped.")
    expect(page.locator("#slow")).to_be_visible()
    send_file(page, "twice.py", CORRECT)
    expect(page.locator(".score strong")).to_have_text("2")
    expect(page.locator("#slow")).to_be_hidden()


def test_an_upload_with_no_program_says_what_to_send(course, serve, visit):
    page = visit(serve("--spec", course / "twice.toml"))
    send_file(page, "report.md", "I ran out of time.")
    expect(page.get_by_role("alert")).to_contain_text("Send your program's source files. The submission holds no program")
    expect(page.locator("#report")).to_be_empty()
