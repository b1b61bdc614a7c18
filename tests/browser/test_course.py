"""A course in the browser: the sample, a term through Open edX, and sign-in through an OpenID provider."""

import http.client
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest
from conftest import ENVIRONMENT, GRADE, PATIENCE_MS, PROJECT, SPEC, go_by
from open_edx import OpenEdx, new_key
from playwright.sync_api import expect

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
PROGRAM = "print('Twice:', 2 * int(input()))\n"


class Course:
    """A course with one assignment, and its server."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, 0
        (folder / "twice.toml").write_text(SPEC)
        (folder / "roster.csv").write_text("id,name,role,email\n")
        self.write()
        self.start()

    def write(self, tables: str = "") -> None:
        url = f'url = "{self.url}"' if self.port else ""
        lab = '[[assignment]]\nname = "lab1"\nspec = "twice.toml"\ndue = "2099-03-01T17:00"'
        (self.folder / "draft").write_text(f'format = 1\ntitle = "Programming 1"\ntimezone = "UTC"\nroster = "roster.csv"\n{url}\n{lab}\n{tables}')
        (self.folder / "draft").replace(self.folder / "course.toml")

    def start(self) -> None:
        command = [GRADE, "serve", self.folder, "--port", str(self.port)]
        self.server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT)
        self.url = self.server.stdout.readline().strip().removesuffix("/")
        self.port = urlsplit(self.url).port

    def kill(self) -> None:
        self.server.kill()
        self.server.communicate()

    def send(self, method: str, path: str, form: dict | None = None, cookie: str = "") -> tuple[http.client.HTTPResponse, str]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": cookie}
        connection.request(method, path.removeprefix(self.url), form and urlencode(form), headers)
        answer = connection.getresponse()
        return answer, answer.read().decode()


@pytest.fixture
def term(tmp_path):
    course = Course(tmp_path)
    yield course
    course.kill()


@pytest.fixture
def lms(term):
    platform = OpenEdx(term.url)
    term.write(platform.settings())
    yield platform
    platform.close()


class Profiles:
    """Opens each context in a profile of its own, since only a profile's settings say whether third-party cookies are kept."""

    def __init__(self, browser, folder: Path, cookies: str) -> None:
        self.chromium, self.folder, self.contexts = browser.browser_type, folder, []
        self.preferences = {"profile": {"cookie_controls_mode": int(cookies == "blocked")}}

    def new_context(self):
        profile = self.folder / str(len(self.contexts))
        (profile / "Default").mkdir(parents=True)
        (profile / "Default/Preferences").write_text(json.dumps(self.preferences))
        path = shutil.which("chromium") or shutil.which("google-chrome")
        self.contexts.append(self.chromium.launch_persistent_context(profile, executable_path=path))
        return self.contexts[-1]


@pytest.fixture
def chromium(browser, tmp_path_factory, cookies):
    profiles = Profiles(browser, tmp_path_factory.mktemp("profiles"), cookies)
    yield profiles
    for context in profiles.contexts:
        context.close()


@pytest.fixture(autouse=True)
def close_windows(browser):
    before = list(browser.contexts)
    yield
    for context in browser.contexts:
        if context not in before:
            context.close()


def wait_until(is_done) -> None:
    deadline = time.monotonic() + 2 * PATIENCE_MS / 1000
    while not is_done():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)


def reload_until(page, text: str) -> None:
    wait_until(lambda: page.reload() and text in page.locator("body").inner_text())


def new_page(browser, url: str):
    context = browser.new_context()
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    page.goto(url)
    return page


def launch(browser, lms: OpenEdx, user: str):
    """Opens the LMS's page as `user`, and goes on to the course's own window."""
    page = new_page(browser, f"{lms.url}/unit?user={user}")
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").get_by_role("link", name="Open in a new window").click()
    expect(opened.value.locator("#course")).to_contain_text(lms.people[user][0])
    opened.value.wait_for_load_state()
    return opened.value


def hand_in(page, program: str = PROGRAM) -> None:
    page.locator("#files").set_input_files({"name": "twice.py", "mimeType": "text/plain", "buffer": program.encode()})
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("heading", name="Handed in")).to_be_visible()


def mark(page, lms_id: str, points: str) -> None:
    """Marks `style` from the assignment's page, and comes back to it."""
    staff_page = page.url
    page.get_by_role("link", name=lms_id).click()
    go_by(page.get_by_role("link", name="Mark", exact=True))
    page.get_by_role("link", name="style").first.click()
    expect(page.locator("#rubric .selected")).to_contain_text("style")
    page.locator("#mark [name=points]").fill(points)
    page.locator("#mark [name=comment]").fill("Name the number.")
    page.locator("#save-mark").click()
    expect(page.locator("#saved")).to_have_text("Saved")
    page.goto(staff_page)


@pytest.mark.parametrize("cookies", ["kept", "blocked"])
def test_a_launch_leads_to_a_hand_in_a_mark_a_release_and_a_score(cookies, chromium, term, lms):
    expect(new_page(chromium, f"{lms.url}/cookie-frame").frame_locator("iframe").locator("body")).to_have_text(cookies)

    lms.link = {"url": f"{term.url}/lti/launch", "custom": {}}
    chooser = new_page(chromium, f"{lms.url}/unit?user=u9&kind=LtiDeepLinkingRequest").frame_locator("iframe")
    chooser.get_by_role("button", name="Add Twice a number").click()
    expect(chooser.locator("body")).to_have_text("Added Twice a number")
    assert lms.link["lineItem"]["scoreMaximum"] == 6

    student = launch(chromium, lms, "u1")
    hand_in(student)
    expect(student.get_by_role("heading", name="Check: 2/2")).to_be_visible()

    instructor = launch(chromium, lms, "u9")
    reload_until(instructor, "1 of 2")
    reload_until(instructor, "To mark")
    mark(instructor, "Ada Vance", "3")
    assert lms.scores == {}
    instructor.get_by_text("Release…").click()
    go_by(instructor.get_by_role("button", name="Release"))
    reload_until(instructor, "1 sent")
    score = lms.scores["u1"]
    assert (score.score_given, score.score_maximum, score.grading_progress) == (5, 6, "FullyGraded")
    assert list(lms.scores) == ["u1"]

    student.goto(f"{term.url}/assignments/lab1/result")
    expect(student.locator("main")).to_contain_text(re.compile("Sam Rivera.*Name the number"))
    mark(instructor, "Ada Vance", "4")
    wait_until(lambda: lms.scores["u1"].score_given == 6)


def test_scores_outlast_an_outage_and_a_crash_and_a_refusal_is_shown(browser, term, lms):
    hand_in(launch(browser, lms, "u1"))
    instructor = launch(browser, lms, "u9")
    reload_until(instructor, "To mark")
    mark(instructor, "Ada Vance", "3")
    lms.trouble = 503
    instructor.get_by_text("Release…").click()
    go_by(instructor.get_by_role("button", name="Release"))
    reload_until(instructor, "status 503")
    term.kill()
    lms.trouble = 422
    term.start()
    reload_until(instructor, "1 refused")
    expect(instructor.locator("table")).to_contain_text("status 422: The gradebook is locked.")
    lms.trouble = None
    go_by(instructor.get_by_role("button", name="Send again"))
    reload_until(instructor, "1 sent")
    assert lms.scores["u1"].score_given == 5


def test_the_lms_hears_of_lateness_only_where_the_course_has_no_rule_for_it(browser, term, lms):
    settings = term.folder / "course.toml"
    settings.write_text(settings.read_text().replace("2099", "2021"))
    hand_in(launch(browser, lms, "u1"))
    instructor = launch(browser, lms, "u9")
    reload_until(instructor, "To mark")
    mark(instructor, "Ada Vance", "3")
    instructor.get_by_text("Release…").click()
    go_by(instructor.get_by_role("button", name="Release"))
    reload_until(instructor, "1 sent")
    assert lms.submitted_at["u1"] > "2022"
    (term.folder / "twice.toml").write_text(SPEC + '\n[late]\npercent = 50\nper = "day"\ncap_percent = 50\n')
    wait_until(lambda: lms.submitted_at["u1"] == "2021-03-01T17:00:00.000Z")
    assert lms.scores["u1"].score_given == 2


def test_someone_who_leaves_the_lms_course_is_signed_out(browser, term, lms):
    student = launch(browser, lms, "u1")
    instructor = launch(browser, lms, "u9")
    go_by(instructor.get_by_role("link", name="People"))
    reload_until(instructor, "Bo Okoro")
    del lms.people["u1"]
    instructor.get_by_role("button", name="Ask the LMS for its roster").click()
    expect(instructor.locator("table")).not_to_contain_text("Ada Vance")
    assert student.reload().status == 401


def begin_launch(term: Course, lms: OpenEdx, user: str = "u1", **options: str) -> tuple[dict, str]:
    """Gives the fields that the LMS would have the browser post, and the browser's cookie."""
    answer, _ = term.send("GET", lms.login_address(user, **options))
    return lms.launch(dict(parse_qsl(urlsplit(answer.headers["Location"]).query))), answer.headers["Set-Cookie"].split(";")[0]


def finish_launch(term: Course, lms: OpenEdx, changes: dict, key: str | None = None, algorithm: str = "RS256", user: str = "u1"):
    """Launches with a token whose claims have been changed."""
    fields, cookie = begin_launch(term, lms, user)
    claims = jwt.decode(fields["id_token"], options={"verify_signature": False}) | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    token = jwt.encode(claims, lms.key if key is None else key, algorithm, {"kid": "key-1"})
    return term.send("POST", "/lti/launch", fields | {"id_token": token}, cookie)


def test_a_launch_is_refused_unless_all_of_it_is_right(term, lms):
    def assert_refused(sent, why):
        answer, text = sent
        assert (answer.status, answer.headers["Set-Cookie"]) == (403, None), why
        assert why in text

    assert finish_launch(term, lms, {})[0].headers["Location"] == "/assignments/lab1"
    for changes, why in [
        ({"iss": "https://other.example"}, "InvalidIssuer"),
        ({"aud": "other"}, "InvalidAudience"),
        ({"aud": ["grade", "other"], "azp": "other"}, "for another client"),
        ({"exp": int(time.time()) - 120}, "ExpiredSignature"),
        ({"exp": None}, "exp"),
        ({"sub": None}, "sub"),
        ({"nonce": "other"}, "from another sign-in"),
        ({"nonce": None}, "from another sign-in"),
        ({CLAIM + "deployment_id": "2"}, "deployment"),
        ({CLAIM + "context": {"id": "another-course"}}, "another-course"),
        ({CLAIM + "version": "1.1"}, "LTI 1.3"),
        ({CLAIM + "roles": ["http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"]}, "neither a student nor staff"),
        ({CLAIM + "message_type": "LtiDeepLinkingRequest"}, "only an instructor"),
    ]:
        assert_refused(finish_launch(term, lms, changes), why)
    assert_refused(finish_launch(term, lms, {}, new_key()), "not signed with a key of the platform")
    assert_refused(finish_launch(term, lms, {}, "x" * 32, "HS256"), "refused")
    assert_refused(finish_launch(term, lms, {}, "", "none"), "cannot be read")

    (fields, cookie), (others, other_cookie) = begin_launch(term, lms), begin_launch(term, lms)
    assert_refused(term.send("POST", "/lti/launch", fields), "this browser did not begin")
    assert_refused(term.send("POST", "/lti/launch", fields, other_cookie), "this browser did not begin")
    assert_refused(term.send("POST", "/lti/launch", fields | {"state": others["state"]}, other_cookie), "from another sign-in")
    assert term.send("POST", "/lti/launch", fields, cookie)[0].status == 303
    assert_refused(term.send("POST", "/lti/launch", fields, cookie), "has been used")
    assert_refused(term.send("POST", "/lti/login", {"iss": "https://other.example", "login_hint": "u1"}), "not the `issuer`")


def test_an_assistant_of_the_lms_is_a_marker(term, lms):
    membership = "http://purl.imsglobal.org/vocab/lis/v2/membership"
    assistant = f"{membership}/Instructor#TeachingAssistant"
    for roles, statuses in [([f"{membership}#Instructor", assistant], [200, 403]), ([f"{membership}#Learner", assistant], [403, 403])]:
        lms.people = {"u1": ("Ada Vance", "student")}
        no_roster = {"https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice": None}
        session = finish_launch(term, lms, {CLAIM + "roles": roles} | no_roster)[0].headers["Set-Cookie"].split(";")[0]
        assert [term.send("GET", path, cookie=session)[0].status for path in ["/gradebook", "/people"]] == statuses


def test_a_service_at_a_site_that_is_not_registered_is_never_called(term, lms):
    other = OpenEdx(term.url)
    asked = []
    other.answer = lambda *request: asked.append(request) or (404, {}, "")
    roster = {"https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice": {"context_memberships_url": f"{other.url}/members"}}
    session = finish_launch(term, lms, roster, user="u9")[0].headers["Set-Cookie"].split(";")[0]
    term.send("POST", "/people", cookie=session)
    assert "is not registered" in term.send("GET", "/people", cookie=session)[1]

    # Nor does a redirect from the LMS lead there.
    lms.members = lambda _: (302, {"Location": f"{other.url}/members"}, "")
    finish_launch(term, lms, {}, user="u9")
    term.send("POST", "/people", cookie=session)
    assert "status 302" in term.send("GET", "/people", cookie=session)[1]
    other.close()
    assert asked == []


@pytest.fixture
def provider(term):
    secret = "a secret: with+signs"
    (term.folder / "secret").touch(0o600)
    (term.folder / "secret").write_text(secret + "\n")
    (term.folder / "roster.csv").write_text("id,name,role,email\nada,Ada Vance,student,ada@example.edu\nbo,Bo Okoro,student,bo@example.edu\n")
    command = ["node", PROJECT / "tests/browser/provider.cjs", secret, f"{term.url}/oidc/return"]
    modules = {"NODE_PATH": str(PROJECT / "target/browser/node_modules")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | modules) as node:
        issuer = next(line.strip() for line in node.stdout if line.startswith("http"))
        yield f'[oidc]\nissuer = "{issuer}"\nclient_id = "grade"\nsecret_file = "secret"\n'
        node.kill()


def sign_in(browser, term: Course, login: str):
    page = new_page(browser, term.url)
    # The provider's own page asks for a font.
    page.route(re.compile("^https:"), lambda route: route.abort())
    page.get_by_role("link", name="Sign in").click()
    page.locator("[name=login]").fill(login)
    page.locator("[name=password]").fill("any")
    page.get_by_role("button", name="Sign-in").click()
    with page.expect_request(re.compile("/oidc/return")) as returned:
        page.get_by_role("button", name="Continue").click()
    return page, returned.value.url


def test_a_provider_signs_in_those_on_the_roster(browser, term, provider):
    term.write(provider)
    page, returned = sign_in(browser, term, "ada")
    expect(page.locator("#course")).to_contain_text("Ada Vance")
    expect(new_page(browser, returned).locator("main")).to_contain_text("this browser did not begin")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    assert page.goto(returned).status == 403
    expect(sign_in(browser, term, "eve")[0].locator("main")).to_contain_text("eve is not on the course's roster")


def test_an_address_finds_a_person_once_and_the_account_is_then_theirs(browser, term, provider):
    term.write(provider + 'claim = "email"\n')
    for login, text in [("bo?", "has not verified"), ("bo+1", "Bo Okoro"), ("bo+2", "another account has signed in as bo")]:
        expect(sign_in(browser, term, login)[0].locator("body")).to_contain_text(text)


@pytest.mark.parametrize("width", [390, 1280])
def test_the_sample_course_opens_for_both_people_and_every_page_fits(visit, width):
    command = [GRADE, "course", "sample", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT) as server:
        try:
            student, instructor = [visit(server.stderr.readline().split()[-1], width) for _ in range(2)]
            walk_through_sample(student, instructor, width)
        finally:
            server.terminate()


def walk_through_sample(student, instructor, width: int) -> None:
    def look(page, name: str) -> None:
        """With SCREENSHOTS set to a folder, each page is also saved there."""
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{width}.png", full_page=True)

    def follow(page, link: str, heading: str, name: str) -> None:
        go_by(page.get_by_role("link", name=link).first)
        expect(page.locator("h1")).to_contain_text(heading)
        look(page, name)

    reload_until(student, "7.5 / 10")
    look(student, "student-home")
    follow(student, "7.5 / 10", "Result", "result")
    student.get_by_text("Ask about a criterion").click()
    student.get_by_label("Your question").fill("Can a sum be negative?")
    student.get_by_role("button", name="Send").click()
    expect(student.locator("#questions")).to_contain_text("Waits for a marker")
    student.get_by_role("link", name="Programming 1").click()
    follow(student, "Twice the larger number", "Twice the larger", "assignment")
    student.get_by_text("Or paste the code").click()
    student.get_by_label("File name").fill("main.py")
    student.locator("#code").fill("print(2 * max(int(input()), int(input()), 0))")
    student.get_by_role("button", name="Check").click()
    expect(student.locator("#report")).to_contain_text("10 / 10")
    look(student, "check")
    student.get_by_role("button", name="Hand in").click()
    expect(student.get_by_role("heading", name="Check: 10/10")).to_be_visible()
    look(student, "receipt")
    follow(student, "Twice the larger number", "Twice the larger", "attempts")
    expect(student.locator("main")).to_contain_text("4 left")

    reload_until(instructor, "6 to mark")
    look(instructor, "staff-home")
    follow(instructor, "Questions", "Questions", "questions")
    follow(instructor, "Gradebook", "Gradebook", "gradebook")
    follow(instructor, "People", "People", "people")
    instructor.get_by_role("link", name="Assignments").click()
    instructor.get_by_role("link", name="Hours and minutes").click()
    instructor.get_by_text("Release…").click()
    look(instructor, "staff-assignment")
    follow(instructor, "Pairs that are alike", "Pairs that are alike", "similar")
    expect(instructor.locator("details[open]")).to_contain_text("Bo Okoro (bo) and Emre O'Neill (emre)")
    instructor.go_back()
    instructor.get_by_role("link", name="Farah Silva").click()
    instructor.get_by_label("Due, in").fill("2099-01-01T17:00")
    instructor.get_by_role("button", name="Save").click()
    expect(instructor.locator("main")).to_contain_text("Given by Sam Rivera")
    look(instructor, "staff-student")
    instructor.get_by_label("When the work reached you").fill("2020-02-03T09:30")
    hand_in(instructor)
    expect(instructor.locator(".facts")).to_contain_text(re.compile("3 Feb 2020, 09:30.*handed in by Sam Rivera", re.DOTALL))
    instructor.get_by_role("link", name="Hours and minutes").click()
    follow(instructor, "Mark", "Farah Silva", "marking")
    instructor.get_by_role("link", name="Back to the course").click()
    expect(instructor.locator("h1")).to_have_text("Hours and minutes")
