"""A student checks a program."""

from playwright.sync_api import expect

CORRECT = "print(2 * int(input()))"


def test_pasted_code_and_a_folder_on_a_phone(course, serve, visit):
    page = visit(serve("--spec", course / "twice.toml", "magic"), width=390)
    page.get_by_role("link", name="Twice a number").click()
    check = page.get_by_role("button", name="Check")
    check.click()
    expect(page.get_by_role("alert")).to_contain_text("Choose your files")

    page.get_by_text("Or paste your code", exact=True).click()
    page.get_by_label("File name").fill("twice.py")
    page.get_by_label("Code").fill(CORRECT)
    check.click()
    expect(page.locator(".score strong")).to_have_text("2")

    page.locator("#folder").set_input_files(next(course.glob("download/Zoë*")))
    check.click()
    expect(page.locator(".score strong")).to_have_text("0")
    expect(page.locator(".source")).to_contain_text("<img src=x")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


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
