"""Marking a class, mostly from the keyboard."""

import json

from conftest import CLASS, hand_in, press, scripts_held_back
from playwright.sync_api import expect


def test_two_markers_finish_a_class_of_40_with_two_keys_for_each(marker, tmp_path):
    hand_in(tmp_path, {f"Student {number}": CLASS["Ada Vance"] for number in range(40)})
    kim, lou = marker("Kim"), marker("Lou")
    for page in kim, lou:
        press(page, "n")
    kim.keyboard.type("fn" * 19 + "f")
    lou.keyboard.type("0n" * 19 + "0")
    for page in kim, lou:
        press(page, "")
    press(kim, "d")
    expect(kim.locator("h1")).to_have_text("Nothing is left to mark")
    expect(kim.get_by_role("link", name="lms-feedback.zip")).to_be_visible()
    students = json.loads((tmp_path / "graded/results.json").read_text())["students"]
    assert sorted(one["report"]["score"] for one in students) == [2] * 20 + [6] * 20


def test_rubric_items_points_and_undo(marker):
    kim, lou = marker("Kim"), marker("Lou")
    press(kim, "naName the constants.\n1\n")
    expect(kim.locator(".total")).to_have_text("5 / 6")
    press(lou, "n")
    expect(lou.locator("h1")).to_have_text("Zoë Müller")
    press(lou, "1")
    press(kim, "np2,5")
    kim.keyboard.press("Tab")
    press(kim, "Hard to follow.\n␛nf")
    expect(kim.locator("#saved")).to_have_text("Saved")
    kim.keyboard.press("ArrowLeft")
    press(kim, "u")
    expect(kim.locator("h1")).to_have_text("Bo Okoro")
    expect(kim.locator("#notice")).to_contain_text("Bo Okoro")
    expect(kim.locator("#done")).to_contain_text("3 of 4")

    lou.get_by_label("Edit: Name the constants.").click()
    lou.locator(".items [name=points]").fill("0.5")
    lou.get_by_role("button", name="Save for 2 students").click()
    expect(lou.locator(".total")).to_have_text("3.5 / 6")
    press(kim, "0n")
    expect(kim.locator("h1")).to_have_text("Nothing is left to mark")
    with kim.expect_download() as download:
        kim.get_by_role("link", name="grades.csv").click()
    rows = download.value.path().read_text().splitlines()[1:]
    assert [row.split(",")[-1] for row in rows] == ["5.5", "3.5", "2.5", "0"]


def test_a_mark_that_is_sent_before_the_script_has_come_stays_in_its_form(marker):
    page = marker("Kim")
    press(page, "n")
    with scripts_held_back(page):
        page.locator("#mark [name=points]").fill("3")
        page.locator("#save-mark").click()
    page.locator("#save-mark").click()
    expect(page.locator(".total")).to_have_text("5 / 6")


def test_a_lost_connection_shows_and_loses_nothing(marker):
    page = marker("Kim")
    press(page, "n")
    page.context.set_offline(True)
    press(page, "fn")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.context.set_offline(False)
    press(page, "n")
    expect(page.locator("h1")).to_have_text("Zoë Müller")
    expect(page.locator("#done")).to_contain_text("1 of 4")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_conflict_shows_the_other_mark_and_keeps_what_was_typed(marker):
    kim, lou = marker("Kim"), marker("Lou")
    press(kim, "np3")
    press(lou, "/vance\np1\n")
    expect(lou.get_by_text("Also open for Kim")).to_be_visible()
    press(kim, "\n")
    expect(kim.get_by_role("alert")).to_contain_text("Lou")
    expect(kim.locator(".total")).to_have_text("3 / 6")
    press(kim, "\n")
    expect(kim.locator(".total")).to_have_text("5 / 6")


def test_one_decision_with_its_reason_serves_a_group(marker):
    page = marker("Kim")
    press(page, "g")
    expect(page.locator(".group:focus h2")).to_contain_text("2 students")
    press(page, "f")
    expect(page.get_by_role("alert")).to_contain_text("reason")
    press(page, "The handout says thrice.\n")
    expect(page.get_by_text("Decided")).to_be_visible()
    press(page, "␛/oneill\n")
    expect(page.locator(".total")).to_have_text("2 / 6")


def test_a_message_links_to_its_line_and_a_line_takes_a_comment(marker):
    page = marker("Kim")
    press(page, "/okoro\n")
    page.locator("#evidence a", has_text="twice.py").first.click()
    expect(page.locator("#source :target")).to_have_text("print(n +)")
    page.locator("#file0-2").click(position={"x": 20, "y": 8})
    press(page, "Add <what>?\n")
    expect(page.locator("#file0-2 + .line-comment")).to_contain_text("Kim: Add <what>?")
    press(page, "␛l1\nA prompt would help.\n␛?")
    expect(page.locator("#file0-1 + .line-comment")).to_contain_text("A prompt")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()


def test_a_doubt_shows_what_was_read_and_how_to_settle_it(marker, tmp_path):
    doubtful = "n = int(input('n? '))\nprint('Result', 2 * n)\nprint('Result', 3 * n)\n"
    hand_in(tmp_path, {"Ada Vance": CLASS["Ada Vance"], "Bo Okoro": doubtful})
    page = marker("Kim")
    press(page, "n")
    expect(page.locator(".terminal kbd").first).to_have_text("3⏎")
    expect(page.locator(".terminal mark").first).to_have_text("6")
    press(page, "/okoro\n")
    expect(page.locator("#evidence")).to_contain_text("To settle this in the spec")


def test_a_regrade_beside_the_page_asks_to_keep_the_mark(marker, tmp_path):
    hand_in(tmp_path, {"Ada Vance": CLASS["Zoë Müller"]})
    page = marker("Kim")
    press(page, "np3\n")
    hand_in(tmp_path, {"Ada Vance": CLASS["Ada Vance"]})
    press(page, "f")
    expect(page.get_by_role("alert")).to_contain_text("The submission has changed")
    page.keyboard.press("Escape")
    press(page, "y")
    expect(page.locator(".total")).to_have_text("5 / 6")
    expect(page.locator("#done")).to_contain_text("1 of 1")


def test_every_page_fits_a_phone(marker):
    page = marker("Kim", width=390)
    for key in "nghdo":
        press(page, key)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, key
