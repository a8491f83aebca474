"""A teacher and phones, each in a browser of its own, while things go wrong."""

import re
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from wordlens.app.classroom.join_limits import SEATS_PER_ADDRESS

from ..fixtures.small_lesson import is_anywhere_in, write_lesson
from .conftest import BLANK, WITH_A_KILLED_SERVER, browsing, served
from .operating import HURRIED, IMPATIENT, follow

# What a browser logs when the server dies in the middle of a request, or has a new key.
MISHAPS = (
    r"|ERR_(SOCKET_NOT_CONNECTED|EMPTY_RESPONSE|CONTENT_LENGTH)"
    r"|status of (403|429)|^htmx:timeout$"
)


class School:
    """One home and one port, on which a server is killed and started again."""

    def __init__(self, home):
        self.home, self._running = home, ExitStack()
        self.url = "http://127.0.0.1:0"

    def start(self, fixed_key=None):
        flags = ("--classroom", "--port", urlsplit(self.url).port)
        site = self._running.enter_context(served(self.home, *flags, fixed_key=fixed_key))
        self.url, self.key = site.url, site.key

    def kill(self):
        self._running.close()


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("school"))
    school.start("a-fixed-key")
    yield school
    school.kill()


@pytest.fixture
def browse(tabs):
    with browsing(tabs, WITH_A_KILLED_SERVER + MISHAPS) as start:
        yield start


@pytest.fixture
def teacher(browse, school):
    write_lesson(school.home)
    page = browse(school, BLANK, 1024, 768, HURRIED)
    page.request.post("/room/empty", headers={"Authorization": f"Bearer {school.key}"})
    page.goto(f"/room?key={school.key}")
    return page


@pytest.fixture
def phone(browse, school, teacher):
    page = browse(school, BLANK, 360, 640, HURRIED)
    page.request.post("/api/room/join")
    page.goto("/join")
    return page


def are_at(title, *pages):
    for page in pages:
        expect(page.locator(".lesson h1")).to_have_text(title)


def turn_to(screen, teacher):
    follow(teacher, f"/lessons/small?screen={screen}")


def bar(page, text):
    return page.locator(".room-bar").get_by_text(text)


def send(phone, text):
    phone.locator("#sending").evaluate("details => details.open = true")
    phone.fill("#sent-text", text)
    phone.tap("button:text-is('Send')")
    expect(phone.locator("#sent")).to_contain_text(text)


def hold_next(page, path):
    """The next request to this path gets no reply. It is put in the list that is returned."""
    held = []
    page.route(f"**{path}", lambda route: held.append(route), times=1)
    return held


def another_tab(page, path):
    """Opened from the page, so that it starts with a copy of its sessionStorage."""
    with page.context.expect_page() as opened:
        page.evaluate("path => void open(path)", path)
    expect(opened.value.locator(".room-bar")).to_be_attached()
    opened.value.wait_for_load_state()  # no key does anything until its scripts have run
    return opened.value


def test_a_phone_gets_back_to_the_teacher_from_anywhere(teacher, phone):
    turn_to(4, teacher)
    are_at("The end", phone)
    for path in ("/lessons", "/lessons/small/worksheet", "/teacher", "/nowhere"):
        phone.goto(path)
        bar(phone, "Back to the teacher").tap()
        are_at("The end", phone)

    turn_to(2, teacher)
    are_at("Cats or dogs?", phone)
    phone.go_back()
    are_at("The end", phone)
    bar(phone, "Back to the teacher").tap()
    are_at("Cats or dogs?", phone)

    teacher.request.post("/room/empty")
    expect(phone.locator("main button")).to_have_text("Join the room")
    expect(teacher.locator(".joining")).to_be_visible()
    turn_to(4, teacher)
    phone.go_back()
    bar(phone, "Join again").tap()
    are_at("The end", phone)


@pytest.mark.slow
def test_a_phone_that_has_to_wait_gets_in_by_itself(teacher, phone):
    router = {"X-Forwarded-For": "192.168.1.1"}  # trusted, since it comes from loopback
    for _ in range(SEATS_PER_ADDRESS):
        phone.context.clear_cookies()
        phone.request.post("/api/room/join", headers=router)
    phone.context.clear_cookies()
    phone.goto("/join")
    phone.set_extra_http_headers(router)
    phone.tap("button:has-text('Join the room')")
    expect(phone.locator(".joining .error")).to_contain_text("keeps trying")
    expect(bar(teacher, "Someone is waiting to join")).to_be_visible()
    teacher.click("text=They are my class")
    expect(phone.locator("h1")).to_have_text("You are in.")
    expect(bar(teacher, "at one address")).to_contain_text(str(SEATS_PER_ADDRESS + 1))


def test_what_is_being_typed_outlasts_a_turn_of_the_page(teacher, phone):
    turn_to(4, teacher)
    are_at("The end", phone)
    phone.tap("text=Send in")
    phone.type("#sent-text", "the cat")
    turn_to(1, teacher)
    are_at("Type", phone)
    phone.keyboard.type(" sat")
    phone.dblclick("button:text-is('Send')")
    expect(phone.locator("#sent")).to_have_text("Sent: “the cat sat”")
    expect(phone.locator("#sent-text")).to_have_value("")
    phone.tap("button:text-is('Send')")
    phone.drawn()
    expect(phone.locator("#sending .error")).to_be_empty()
    expect(teacher.locator("[data-inbox]")).to_have_text("1")

    phone.route(re.compile("screen=2"), lambda route: None, times=1)  # still on its way
    with phone.expect_request(re.compile("screen=2")):
        teacher.keyboard.press("PageDown")
    with phone.expect_event("requestfailed"):
        phone.tap("#text")
    phone.fill("#text", "he was")
    expect(phone).to_have_url(re.compile(r"screen=1&state=.*text%3Dhe%2Bwas"))
    bar(phone, "Back to the teacher").tap()
    are_at("Cats or dogs?", phone)


def test_a_clicker_turns_the_page_from_a_field_a_slider_or_a_list(teacher):
    turn_to(1, teacher)
    teacher.fill("#text", "he ")
    teacher.keyboard.type("pops?")
    teacher.keyboard.press("ArrowRight")
    expect(teacher).to_have_url(re.compile("screen=1.*pops"))
    teacher.keyboard.press("PageDown")
    are_at("Cats or dogs?", teacher)
    turn_to(3, teacher)
    teacher.press("#real-0", "ArrowLeft")
    expect(teacher).to_have_url(re.compile("screen=3.*real"))
    teacher.keyboard.press("PageDown")
    are_at("The end", teacher)
    teacher.locator("main").evaluate("main => main.append(document.createElement('select'))")
    teacher.press("main select", "PageUp")
    are_at("Slide", teacher)


def test_one_tab_leads(teacher, phone):
    second = another_tab(teacher, "/room")
    expect(bar(teacher, "Another tab has taken over")).to_be_visible()
    turn_to(4, teacher)
    second.click("text=A small lesson")
    are_at("Type", phone)
    second.reload()
    copy = another_tab(second, "/lessons/small?screen=3")
    expect(bar(copy, "This tab is not leading")).to_be_visible()
    second.keyboard.press("PageDown")
    are_at("Cats or dogs?", phone)
    are_at("The end", teacher)
    bar(teacher, "Lead the room").click()
    are_at("The end", phone)
    expect(bar(second, "This tab is not leading")).to_be_visible()


@pytest.mark.parametrize(
    ("key", "title"), [("PageDown", "The end"), ("PageUp", "Cats or dogs?")], ids=["on", "back"]
)
@pytest.mark.slow
def test_the_projector_stays_when_the_reply_to_a_turn_is_lost(teacher, phone, key, title):
    turn_to(2, teacher)
    are_at("Cats or dogs?", phone)
    held = hold_next(teacher, "/api/room/show")
    with teacher.expect_request("**/api/room/show"):
        turn_to(3, teacher)
    teacher.keyboard.press(key)
    are_at(title, teacher)
    held[0].fetch()
    are_at("Slide", phone)
    held[0].abort("connectionreset")
    are_at(title, phone, teacher)


def test_a_pick_shows_and_one_key_goes_back(school, teacher, phone):
    turn_to(4, teacher)
    teacher.keyboard.press("p")
    for text in ("pizza", "my quokka was happy"):
        send(phone, text)
    inbox = another_tab(teacher, "/room/inbox")
    expect(inbox.locator("html")).to_have_class(re.compile("presenting"))
    inbox.click("text=show them")
    inbox.click("text=Show the room >> nth=0")
    expect(inbox.locator(".card .error").first).to_contain_text("does not know this word")
    are_at("The end", teacher, phone)

    inbox.click("text=Show it from the bigger word list")
    expect(teacher.locator("h1")).to_contain_text("“pizza”")
    inbox.click("text=Show the room >> nth=1")
    expect(teacher.locator("#text")).to_have_value("my quokka was happy")
    teacher.fill("#text", "a quokka sang")
    expect(phone.locator("#text")).to_have_value("a quokka sang")
    expect(bar(teacher, "Back to the lesson")).to_be_in_viewport()
    teacher.keyboard.press("PageDown")
    are_at("The end", teacher, phone)
    teacher.go_back()
    expect(phone.locator("#text")).to_have_value("a quokka sang")
    assert not is_anywhere_in(school.home, "quokka")
    expect(bar(teacher, "Back to the lesson")).to_be_visible()  # the phone may have heard first
    teacher.keyboard.press("PageUp")
    are_at("The end", teacher, phone)


def test_nothing_moves_the_inbox_under_the_pointer(teacher, phone):
    def boxes():
        return [button.bounding_box() for button in teacher.locator(".inbox form button").all()]

    for text in ("she was happy", "zzzqq", "he was sad"):
        phone.request.post("/api/room/send", data={"text": text})
    follow(teacher, "/room/inbox")
    bar(teacher, "Stop leading").click()
    teacher.click("text=show them")
    before = boxes()
    phone.request.post("/api/room/send", data={"text": "nobody has read this"})
    teacher.click("text=Show the room >> nth=1")
    expect(teacher.locator(".card .error").nth(1)).to_contain_text("does not know this word")
    teacher.click("text=Show the room >> nth=2")
    expect(teacher.get_by_text("what you picked")).to_be_visible()
    expect(phone.locator("#text")).to_have_value("he was sad")
    assert boxes() == before

    teacher.click("text=Add 1 new")
    expect(teacher.locator(".inbox [dir=auto]")).to_have_text(["zzzqq", "nobody has read this"])


def test_a_vote_is_fresh_after_a_rehearsal_and_after_an_edit(school, teacher, phone):
    turn_to(2, teacher)
    phone.tap("#option-0")
    expect(teacher.locator(".tally caption")).to_have_text("1 vote")
    teacher.keyboard.press("PageDown")
    expect(phone.locator(".poll")).to_contain_text("You said “Cats”")
    follow(teacher, "/room")
    teacher.click("text=A small lesson")
    are_at("Type", phone)
    teacher.keyboard.press("PageDown")
    expect(phone.locator(".options label")).to_have_text(["Cats", "Dogs"])

    bar(phone, "Explore").tap()  # so that it hears nothing of the edit
    write_lesson(school.home, '"Birds", "Dogs"')
    teacher.reload()
    phone.tap("#option-0")
    expect(phone.locator(".options label")).to_have_text(["Birds", "Dogs"])
    expect(phone.locator(".poll .error")).to_contain_text("has just changed")
    expect(phone.locator(".options :checked")).to_have_count(0)
    assert teacher.request.get("/api/room/tally?poll=small-2").json()["votes"] == [0, 0]


def test_the_clicker_returns_from_a_question_of_ones_own_and_the_votes_stay(teacher, phone):
    turn_to(2, teacher)
    phone.tap("#option-0")
    expect(teacher.locator(".tally caption")).to_have_text("1 vote")
    teacher.keyboard.press("PageDown")
    expect(phone.locator(".poll")).to_contain_text("You said “Cats”")
    follow(teacher, "/lessons/small")  # where a fresh start would ask every question again
    are_at("Type", phone)
    bar(teacher, "joined").click()
    teacher.click("text=Ask a question of your own")
    teacher.fill("[name=question]", "Ready?")
    teacher.click("button:text-is('Ask')")
    are_at("Ready?", teacher, phone)
    teacher.keyboard.press("PageDown")
    expect(teacher.get_by_text("Ask again")).to_be_visible()
    teacher.keyboard.press("PageDown")
    are_at("Type", teacher, phone)
    teacher.keyboard.press("PageDown")
    expect(phone.locator(".poll")).to_contain_text("You said “Cats”")


@pytest.mark.parametrize("way_out", [".turning >> text=Lessons", "text=Stop leading"])
def test_leaving_a_lesson_lets_anyone_guess(teacher, phone, way_out):
    turn_to(1, teacher)
    are_at("Type", phone)
    phone.goto("/lessons/small/worksheet")  # which stops it following
    follow(phone, "/lessons/small?screen=2")
    expect(phone.locator(".poll")).to_contain_text("The class will vote on this")
    with teacher.expect_response("**/api/room/finish"):
        teacher.click(way_out)
    phone.reload()
    expect(phone.locator(".poll")).to_contain_text("Make a guess")


def test_long_options_leave_the_tally_in_view(teacher, phone):
    options = ["3,000", "w" * 200, "a rather long option, " * 9 + "truly"]
    teacher.click("text=Ask a question of your own")
    teacher.fill("[name=question]", "How many?")
    teacher.fill("[name=lines]", "\n".join(options))
    teacher.click("button:text-is('Ask')")
    expect(phone.locator(".options label")).to_have_text(options)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    teacher.click("text=Reveal the answer")
    for page in (teacher, phone):
        expect(page.locator(".tally td:last-child").first).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.querySelector('.tally .bar').offsetWidth") > 60
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_errors_go_when_a_phones_network_comes_back(teacher, phone):
    turn_to(2, teacher)
    phone.tap("#option-0")
    expect(phone.locator(".poll")).to_contain_text("Your vote for “Cats” is in")
    phone.context.set_offline(True)
    phone.tap("#option-1")
    expect(phone.locator(".poll .error")).to_contain_text("cannot be reached")
    expect(phone.locator("#option-0")).to_be_checked()
    phone.context.set_offline(False)
    expect(phone.locator(".poll .error")).to_be_empty()

    phone.context.set_offline(True)
    phone.tap(".sections >> text=Lessons")
    expect(phone.locator("#page-error")).to_contain_text("cannot be reached")
    phone.context.set_offline(False)
    expect(phone).to_have_title("Lessons · Wordlens")
    expect(phone.locator("#page-error")).to_be_empty()


@pytest.mark.slow
def test_a_write_that_hangs_is_an_error_and_blocks_no_other(teacher, phone):
    turn_to(2, teacher)
    are_at("Cats or dogs?", phone)
    hold_next(phone, "/room/vote")
    phone.evaluate(IMPATIENT, "/room/vote")
    phone.tap("#option-0")
    expect(phone.locator(".poll .error")).to_contain_text("did not answer")
    expect(phone.locator(".options :checked")).to_have_count(0)

    held = hold_next(phone, "/room/vote")
    phone.tap("#option-0")
    expect(phone.get_by_text("Sending your vote")).to_be_visible()
    phone.tap("#option-1")
    expect(phone.locator(".poll")).to_contain_text("Your vote for “Dogs” is in")
    expect(phone.locator("#option-1")).to_be_checked()
    expect(phone.locator(".poll .error")).to_be_empty()
    phone.request.fetch(held[0].request)  # the earlier tap arrives after all
    assert teacher.request.get("/api/room/tally?poll=small-2").json()["votes"] == [0, 1]

    hold_next(phone, "/room/send")
    phone.evaluate(IMPATIENT, "/room/send")
    phone.tap("text=Send in")
    phone.fill("#sent-text", "a whale")
    phone.tap("button:text-is('Send')")
    expect(phone.locator("#sending .error")).to_contain_text("did not answer")
    phone.tap("button:text-is('Send')")
    expect(phone.locator("#sent")).to_contain_text("a whale")


@pytest.mark.slow
def test_a_vote_that_was_counted_is_shown_though_its_reply_was_lost(teacher, phone):
    def count_but_never_answer(route):
        route.fetch()

    turn_to(2, teacher)
    are_at("Cats or dogs?", phone)
    phone.route("**/room/vote", count_but_never_answer, times=1)
    phone.evaluate(IMPATIENT, "/room/vote")
    phone.tap("#option-0")
    expect(phone.locator(".poll")).to_contain_text("Your vote for “Cats” is in")
    expect(phone.locator("#option-0")).to_be_checked()
    expect(phone.locator(".poll .error")).to_be_empty()


@pytest.mark.slow
def test_a_restart_is_a_pause(school, teacher, phone):
    def restart(fixed_key):
        school.kill()
        expect(bar(phone, "Reconnecting")).to_be_visible()
        school.start(fixed_key)
        expect(bar(phone, "Following")).to_be_visible()

    turn_to(2, teacher)
    phone.tap("#option-0")
    expect(phone.locator(".poll")).to_contain_text("Your vote for “Cats” is in")
    send(phone, "pizza")
    (sent,) = teacher.request.get("/api/room").json()["inbox"]
    teacher.request.post(f"/room/inbox/{sent['id']}?space=everyday", form={"shown": "true"})
    expect(teacher.locator("#word")).to_have_value("pizza")

    restart(school.key)
    teacher.fill("#word", "pasta")
    expect(phone.locator("#word")).to_have_value("pasta")
    assert not is_anywhere_in(school.home, "pizza")
    expect(bar(teacher, "Back to the lesson")).to_be_visible()
    teacher.keyboard.press("PageDown")
    expect(teacher.locator(".tally td:last-child")).to_have_text(["1", "0"])
    expect(phone.locator("#option-0")).to_be_checked()

    restart(None)
    expect(bar(teacher, "Wordlens has restarted")).to_be_visible()
    teacher.reload()
    expect(bar(teacher, "Wordlens has restarted")).to_be_visible()
    phone.tap("#option-1")
    new = another_tab(teacher, f"/room?key={school.key}")
    expect(bar(teacher, "Wordlens has restarted")).to_be_hidden()
    new.click("text=Carry on where the class was")
    expect(new.locator(".tally td:last-child")).to_have_text(["0", "1"])
    new.keyboard.press("PageDown")
    expect(phone.locator(".poll")).to_contain_text("You said “Dogs”")
    expect(phone.locator("#page-error")).to_be_empty()
