"""What a class needs of any browser: each section, typing, Play, a file, joining and voting."""

from selenium.webdriver import ActionChains, Keys

from wordlens.app.views.site import VIEWS

from ..fixtures.samples import designed_text
from .conftest import FITS

COLOURS = """
    const [canvas] = arguments;
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
"""


def test_each_section_opens_and_draws(browse, classroom):
    page = browse(f"/teacher?key={classroom.key}")
    for name in {view.section.name: None for view in VIEWS if view.section}:
        page.click(".sections a", name)
        page.find(".sections [aria-current=page]", name)
        assert len(page.all("h1")) == 1 and page.run(FITS), name
        assert [error.text for error in page.all("main .error") if error.text] == [], name


def test_a_typed_sentence_is_drawn_and_is_in_the_address(browse):
    page = browse("/attention")
    field = page.find("#text")
    field.send_keys(Keys.CONTROL, "a")
    field.send_keys("the man saw the other man")
    page.until(lambda: "other+man" in page.driver.current_url)
    for _ in range(2):
        page.drawn()
        ticks = [tick.get_property("textContent") for tick in page.all("#heatmap-real .ytick")]
        assert ticks == ["the", "man", "saw", "the", "other", "man"]
        assert page.find("#text").get_property("value") == "the man saw the other man"
        page.reload()


def test_the_transformers_diagram_opens_a_stage_and_its_formula(browse):
    page = browse("/transformer?model=one-head&stage=tokens&sums=true")
    # The drivers refuse to click a link inside an SVG, so the pointer is moved there.
    ActionChains(page.driver).click(page.all(".level .stage-name rect")[2]).perform()
    page.until(lambda: "stage=attention" in page.driver.current_url)
    page.drawn()
    above, below = (part.rect["y"] for part in page.all("#sums mfrac > *")[:2])
    assert above < below and page.run(FITS)


def test_play_moves_the_map_and_pause_keeps_the_step(browse):
    page = browse("/?step=0")
    canvas = page.find("#map-real canvas")
    assert page.driver.execute_script(COLOURS, canvas) > 100
    before = canvas.screenshot_as_png
    page.find("[data-play]").click()
    page.until(lambda: page.find("output").text != "training step 0")
    page.click("[data-play]", "Pause")
    paused_at = page.find("output").text
    assert canvas.screenshot_as_png != before
    page.reload()
    assert page.find("output").text == paused_at


def test_a_chosen_file_is_previewed(browse, classroom, tmp_path):
    (book := tmp_path / "buch.html").write_text(f"<p>{designed_text()}</p>", encoding="cp1252")
    page = browse(f"/train?corpus=own&key={classroom.key}")
    page.find("[name=files]").send_keys(str(book))
    assert "5,400 words" in page.find(".preview summary").text
    assert "läuft" in page.find(".preview ol").text


def test_a_student_joins_follows_and_votes(browse, classroom):
    teacher = browse(f"/room?key={classroom.key}")
    teacher.driver.execute_script("return fetch('/room/empty', { method: 'POST' }).then(() => 0)")
    student = browse("/join")
    student.find("main button", "Join the room").click()
    teacher.find(".joining [data-present]", "1")
    teacher.click("a", "Where do nouns come from?")
    for title in ("Your phone guesses", "Every word starts"):
        student.find(".lesson h1", title)
        teacher.find("body").send_keys(Keys.PAGE_DOWN)
    student.click(".options label", "No")
    student.find(".poll", "Your vote for “No” is in")
    teacher.until(lambda: [cell.text for cell in teacher.all(".tally td:last-child")] == ["0", "1"])
    teacher.click("button", "Reveal the answer")
    student.find(".poll", "You said “No”")
