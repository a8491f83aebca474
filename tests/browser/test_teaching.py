import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from wordlens.app.classroom.lesson_folders import SHIPPED_LESSONS, open_lesson
from wordlens.model.storage.library import Library

from .accessibility import violations
from .operating import HURRIED, follow


def overflow(page):
    beyond = "root => [root.scrollWidth - innerWidth, root.scrollHeight - innerHeight]"
    return page.locator("html").evaluate(beyond)


def is_at(page, screen):
    expect(page.locator(".idea h1")).to_have_text(screen.title)
    page.drawn()


def change_mind_on_slow_wifi(phone):
    held = []
    phone.route("**/room/vote", lambda route: held.append(route), times=1)
    phone.tap("#option-0")
    phone.tap("#option-1")
    assert violations(phone) == []
    held[0].continue_()
    expect(phone.locator(".poll")).to_contain_text("Your vote for “No” is in")


@pytest.mark.slow
@pytest.mark.parametrize("name", SHIPPED_LESSONS)
@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_every_screen_fits_a_projector_and_a_clicker_steps_through(browse, site, name, size):
    page = browse(site, f"/lessons/{name}", *size)
    page.click("[data-presents]")
    for screen in open_lesson(Library(), name).screen:
        is_at(page, screen)
        if screen.options:
            assert overflow(page) == [0, 0], screen.title
            page.keyboard.press("ArrowRight")
            expect(page.locator(".asking")).to_have_count(0)
            page.drawn()
        assert overflow(page) == [0, 0], screen.title
        assert page.locator(".view .error:not(:empty)").count() == 0, screen.title
        assert page.evaluate("parseFloat(getComputedStyle(document.body).fontSize)") >= size[1] / 52
        while page.locator(".view [data-step-to=next]").count():  # the stages of a diagram
            shown = page.inner_html(".view")
            page.keyboard.press("PageDown")
            page.wait_for_function(
                "before => document.querySelector('.view').innerHTML !== before", arg=shown
            )
            page.drawn()
            assert overflow(page) == [0, 0], screen.title
        page.keyboard.press("PageDown")


def test_no_letter_or_arrow_fires_while_typing(browse, site):
    page = browse(site, "/lessons/nouns")
    page.fill("#text", "")
    page.keyboard.type("perhaps he? ")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".view h2").first).to_contain_text("after “he”")
    assert page.locator("dialog, html.presenting").count() == 0
    page.reload()
    expect(page.locator("#text")).to_have_value("perhaps he? ")
    page.keyboard.press("?")
    expect(page.locator("dialog")).to_contain_text("Page Down")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile("screen=2"))
    page.keyboard.press("PageUp")
    expect(page).to_have_url(re.compile("screen=1"))


def test_a_view_keeps_the_settings_whose_controls_a_lesson_hides(visit):
    page = visit("/lessons/attention?screen=10&guess=0")
    page.fill("#target", "be")
    expect(page.locator(".view .readings").first).to_contain_text("for be")
    expect(page.locator(".changes").first.locator("tbody th")).to_have_text(["She", "could", "not"])


@pytest.mark.slow  # it shows every screen in three browsers, and trains on the novels
def test_a_teacher_and_two_students_through_a_whole_lesson(browse, classroom):
    teacher = browse(classroom, f"/room?key={classroom.key}", 1024, 768, HURRIED)
    teacher.request.post("/room/empty")
    assert classroom.key not in teacher.url + teacher.content()
    phone = browse(classroom, "/join", 360, 640, HURRIED)
    laptop = browse(classroom, "/join", before=HURRIED)
    phone.tap("text=Join the room >> nth=0")
    laptop.click("text=Join the room >> nth=0")
    expect(teacher.locator(".joining [data-present]")).to_have_text("2")
    teacher.click("text=Where do nouns come from?")
    teacher.click("[data-presents]")

    for number, screen in enumerate(open_lesson(Library(), "nouns").screen, 1):
        if number == 2:  # the phone sleeps through a screen, and the laptop wanders off
            is_at(teacher, screen)
            is_at(laptop, screen)
            laptop.click(".sections >> text=Map")
            laptop.click(".tabs >> text=Probe")
            expect(laptop).to_have_title(re.compile("Probe"))
            teacher.keyboard.press("PageDown")
            expect(teacher.locator(".tally")).to_be_visible()
            phone.context.set_offline(False)
            expect(phone.locator(".options")).to_be_visible()
            assert "/probe" in laptop.url
            laptop.click("text=Back to the teacher")
            continue
        for page in (teacher, phone, laptop):
            is_at(page, screen)
        if screen.options:
            change_mind_on_slow_wifi(phone)
            laptop.click("#option-1")
            expect(teacher.locator(".tally td:last-child")).to_have_text(["0", "2"])
            teacher.keyboard.press("PageDown")
            for page in (teacher, phone, laptop):
                expect(page.locator(".tally th:has(.tick)")).to_contain_text(screen.correct)
                page.drawn()
            expect(phone.locator(".poll")).to_contain_text("You said “No”")
        if screen.view.startswith("/train"):
            teacher.click("text=Start training")
            expect(phone.locator("#map-real canvas")).to_be_visible()
            teacher.request.delete(
                f"/api/jobs/{teacher.request.get('/api/jobs').json()['jobs'][0]['id']}"
            )
            expect(teacher.locator(".job [role=status]")).to_be_visible()
            teacher.drawn()
        assert overflow(teacher) == [0, 0] and overflow(phone)[0] == 0, screen.title
        if number == 1:
            phone.context.set_offline(True)
        teacher.keyboard.press("PageDown")

    phone.tap("text=Send in")
    phone.fill("#sent-text", "the cat was")
    follow(teacher, "/lessons/nouns?screen=7")
    expect(phone).to_have_url(re.compile("screen=7"))
    phone.keyboard.type(" very <b>happy</b>")
    phone.tap("button:text-is('Send')")
    expect(teacher.locator("[data-inbox]")).to_have_text("1")
    assert "the cat" not in teacher.content()
    inbox = browse(classroom, f"/room/inbox?key={classroom.key}", 360, 640)
    inbox.tap("text=show them")
    inbox.tap("text=Show the room")
    for page in (teacher, phone, laptop):
        expect(page.locator("#text")).to_have_value("the cat was very <b>happy</b>")


def test_the_folder_for_lessons_is_there_once_the_server_is(visit):
    folder = visit("/lessons").locator("code.path").first.text_content()
    assert Path(folder).name == "lessons" and Path(folder).is_dir()


def test_a_new_sum_in_a_lesson_drops_the_blanks_that_it_outdates(visit):
    page = visit("/lessons/meaning?screen=8")
    page.fill("#c", "girl")
    expect(page.locator("#sum")).to_have_value(re.compile("girl"))
    page.fill("#sum", "puppy - dog + cat")
    expect(page.locator(".answer").first).to_contain_text("kitten")
    page.fill("#sum", "")
    expect(page.locator(".view .error")).not_to_be_empty()
