import csv
import re

import pytest
from playwright.sync_api import expect

from ..fixtures.samples import LABEL_FILE, designed_text
from .operating import follow, saved, unfold, until


def test_typing_keeps_the_caret_and_a_late_reply_never_wins(visit):
    page = visit("/attention")
    held = []
    page.route(re.compile(r"text=slow"), lambda route: held.append(route))
    with page.expect_request(re.compile("text=slow")):
        page.fill("#text", "slow")
    page.fill("#text", "the dog saw the other dog")
    until(
        page,
        "heatmap-shuffled",
        "data[0].z.length === 6 && layout.xaxis.ticktext[5].startsWith('dog')",
    )
    held[0].continue_()
    for _ in range(4):
        page.press("#text", "ArrowLeft")
    page.keyboard.type(" old")
    until(page, "heatmap-real", "data[0].z.length === 7")
    assert page.evaluate("[document.activeElement.id, document.activeElement.selectionStart]") == [
        "text",
        25,
    ]
    assert "other+old+dog" in page.url


def test_errors_appear_beside_the_field_and_go_away(visit):
    page = visit("/word")
    page.fill("#word", "hapy")
    page.press("#word", "Enter")
    page.click("#query .error >> text=happy")
    expect(page.locator("#query .error")).to_be_empty()
    expect(page.locator("#word")).to_have_value("happy")
    follow(page, "/attention")
    page.fill("#text", "a " * 97)
    expect(page.locator("#query .error")).to_contain_text("96 at most")


def test_figures_save_and_show_their_numbers(visit):
    page = visit("/attention?text=the+dog+saw+the")
    assert saved(page, "heatmap-real", "Save as PNG").content.startswith(b"\x89PNG")
    assert b"<svg" in saved(page, "heatmap-real", "Save as SVG").content
    table = saved(page, "heatmap-real", "Save as CSV").content.decode("utf-8-sig")
    rows = list(csv.reader(table.splitlines()))
    assert (rows[:2], len(rows)) == ([["word", "attends to", "weight"], ["the", "the", "1"]], 11)
    page.click("#heatmap-shuffled summary")
    page.click("#heatmap-shuffled >> text=Show the numbers")
    expect(page.locator("dialog tbody tr")).to_have_count(10)


def test_a_very_long_word_leaves_room_for_the_grid_and_is_saved_whole(visit):
    page = visit(f"/attention?text=she+was+{'w' * 100}+happy")
    grid, chart = (
        page.locator(f"#heatmap-real {part}").bounding_box() for part in (".hm", ".plot")
    )
    assert grid["width"] > chart["width"] / 2
    assert b"w" * 100 in saved(page, "heatmap-real", "Save as CSV").content


def test_dragging_a_weight_changes_the_prediction_and_keeps_the_slider(visit):
    page = visit("/attention/steps?text=She+could+not&stage=play")
    before = page.locator("#outcome-real .bars").inner_text()
    slider = page.locator("[name=real]").nth(1)
    slider.press("Home")
    expect(page.locator("#outcome-real .weighted small").nth(1)).to_have_text("0%")
    expect(slider).to_be_focused()
    after = page.locator("#outcome-real .bars").inner_text()
    page.reload()
    assert page.locator("#outcome-real .bars").inner_text() == after != before
    page.click("label:has-text('hard, like')")
    expect(page.locator("#outcome-real .weighted small").nth(1)).to_have_text("100%")


DARKEST_KEY_OF_LAST_ROW = """async (head) => {
  const thumbnail = document.querySelector(`[name=head][value="${head}"] + .thumbnail`);
  const { backgroundImage, backgroundPosition } = getComputedStyle(thumbnail);
  const image = Object.assign(new Image(), { src: backgroundImage.slice(5, -2) });
  await image.decode();
  const size = Number(thumbnail.closest(".head-grid").dataset.size);
  const room = image.width - size;
  const [x, y] = backgroundPosition.split(" ").map((part) => parseFloat(part) / 100 * room);
  const context = new OffscreenCanvas(size, size).getContext("2d");
  context.drawImage(image, -Math.round(x), -Math.round(y));
  const greens = context.getImageData(0, size - 1, size, 1).data.filter((_, at) => at % 4 === 1);
  return greens.indexOf(Math.min(...greens)) - size;
}"""


def test_the_lab_without_a_model(visit):
    page = visit("/lab")
    page.check("[name=head][value='5.1']")
    expect(page.locator("#one-head h2")).to_contain_text("Layer 5, head 1")
    # Head 11 of layer 4 attends to the token before, and head 1 of layer 0 to the token itself.
    assert page.evaluate(DARKEST_KEY_OF_LAST_ROW, "4.11") == -2
    assert page.evaluate(DARKEST_KEY_OF_LAST_ROW, "0.1") == -1
    page.click("nav >> text=Transformer")
    page.click("nav >> text=How big are real models?")
    page.drawn()
    unfold(page)
    page.locator("#power").fill("13")
    expect(page.locator("#paths")).to_contain_text("n = 8,192 tokens")


@pytest.mark.slow
def test_train_on_an_upload_then_rename_and_delete(browse, site, tmp_path):
    (tmp_path / "text.txt").write_text(designed_text(), "utf-16")
    (tmp_path / "things.csv").write_text(LABEL_FILE.replace("tier", "=<b>%{x}</b>"), "utf-8")
    page = browse(site, "/train")
    page.select_option("#corpus", "own")
    page.fill("[name=text]", "Too short.")
    page.click("text=Start training")
    expect(page.locator("[data-error~=text]")).to_contain_text("at least 5,000")

    page.fill("[name=text]", "")
    expect(page.locator("[data-error~=text]")).to_be_empty()
    page.set_input_files("[name=files]", tmp_path / "text.txt")
    page.click("text=More settings")
    page.set_input_files("[name=labels]", tmp_path / "things.csv")
    page.fill("[name=steps]", "20000")
    page.click("text=Start training")
    expect(page.locator("#map-shuffled canvas[aria-label]")).to_be_visible()
    page.reload()
    page.click("button:text-is('Stop')")
    expect(page.locator(".job")).to_contain_text("Nothing of it was saved")

    page.select_option("#corpus", "own")
    page.set_input_files("[name=files]", tmp_path / "text.txt")
    page.click("text=More settings")
    page.set_input_files("[name=labels]", tmp_path / "things.csv")
    page.fill("[name=steps]", "20")
    page.click("text=Start training")
    page.click("text=Explore it")
    expect(page).to_have_url(re.compile("experiment=quick-1"))
    unfold(page)
    expect(page.locator("#neighbours-real .ytick").first).to_have_text("=<b>%{x}</b> (6 words)")
    assert b'"\'=<b>%{x}</b>"' in saved(page, "map-real", "Save as CSV").content

    page.click("footer >> text=Your models")
    page.click("text=Rename or delete")
    page.fill("[name=to]", "Bär")
    page.click("button:text-is('Rename')")
    expect(page.locator(".entry h2 a").first).to_have_text("Bär")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("text=Rename or delete")
    page.click("button:text-is('Delete')")
    expect(page.locator(".entry")).to_have_count(5)


@pytest.mark.slow
def test_exported_figures_draw_from_a_file(browse, site, tmp_path):
    page = browse(site, "/reference")
    (tmp_path / "figures.html").write_bytes(
        page.request.get("/api/experiments/tuned/export?format=figures").body()
    )
    page.goto((tmp_path / "figures.html").as_uri())
    assert saved(page, "map-real", "Save as SVG").content.count(b'class="point"') == 1320
    expect(page.locator("#neighbours-real .point")).not_to_have_count(0)
