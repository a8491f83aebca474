"""With no model on the machine: the stored examples, the limits, and the way to get one."""

import html
import json
import re

import pytest

from wordlens.app.views.site import ANATOMY, VIEWS
from wordlens.model.lab.examples import DEFAULT_PAIR, prompts_of
from wordlens.model.lab.experiments.effects import KNOCKOUT
from wordlens.model.lab.files.catalogue import BUILT_IN_MODELS, DEFAULT_ENCODER

from ....fixtures.pages import soup
from .conftest import jobs

PROMPTS, CANDIDATES = prompts_of(DEFAULT_PAIR), DEFAULT_PAIR.candidates
RUNNING = [view.path for view in VIEWS if view.section is ANATOMY.section and view is not ANATOMY]


def links(page, pattern):
    return [*map(html.unescape, re.findall(pattern, page.text))]


@pytest.mark.parametrize("path", RUNNING)
def test_each_view_opens_on_a_stored_example_with_its_finding_and_json_version(
    without_models, path
):
    page = without_models.get(path)
    assert page.status_code == 200
    assert ">Stored<" in page.text and 'class="finding"' in page.text
    megabytes = {"/lab/fill": ["441"], "/lab/grow": []}.get(path, ["551"])
    assert re.findall(r"Download it \((\d+) MB\)", page.text)[:1] == megabytes
    folded = soup(page).select_one("details.method:not([open])").text
    assert "Stored" in folded
    assert "What this does not show" in folded or path.startswith("/transformer")
    as_json = without_models.get(links(page, r'href="(/api/lab/[^"/]*)"')[-1]).json()
    # That page opens on the answer with every head on, and names the strongest head further down.
    said = soup(page).main if path == "/lab/switch-off" else soup(page).h1
    assert as_json["stored"] and as_json["finding"].rstrip(".") in said.text
    assert jobs(without_models) == []


def test_every_example_that_a_view_offers_is_stored(without_models):
    for path in (*set(RUNNING) - {"/lab/copying"}, "/write"):
        offered = re.search(
            r'class="examples.*?</(p|div|nav)>', without_models.get(path).text, re.S
        )
        examples = [*map(html.unescape, re.findall(r'href="([^"]*)"', offered[0]))]
        assert len(examples) >= 3, path
        assert [
            address for address in examples if ">Stored<" not in without_models.get(address).text
        ] == []


@pytest.mark.parametrize(
    ("address", "is_open"),
    [
        ("/lab/meanings?word=bank", False),
        ("/lab/meanings?word=river", True),
        ("/lab/pairs?pair=fox", False),
        ("/lab/pairs?sentence=no+brackets", True),
        (f"/lab?model={DEFAULT_ENCODER}", True),
    ],
)
def test_fields_unfold_when_they_hold_more_than_an_example(without_models, address, is_open):
    fold = soup(without_models.get(address)).select_one(".lab-settings details")
    assert fold.has_attr("open") == is_open


def test_switching_heads_off_changes_the_headline_and_brings_its_control(without_models):
    offer = soup(without_models.get("/lab/switch-off")).select_one(".switches a")["href"]
    page = soup(without_models.get(offer))
    assert page.h1.text.startswith("Without those heads") and "of 8 tries" in page.text


def test_each_habit_that_is_offered_opens_a_head_that_has_it(without_models):
    offers = soup(without_models.get("/lab")).select(".showcase a")
    assert len(offers) == 4
    for offer in offers:
        page = soup(without_models.get(offer["href"]))
        assert f"head looks {offer.text} with" in page.h1.text and page.select(".head-arrows .tip")


@pytest.mark.parametrize(
    ("example", "hidden"),
    [
        ("suitcase", ["the first “The”: 94% → 90%", "“suitcase”: 94% → 0.2%"]),
        ("councilmen", ["the first “The”: 81% → 53%", "“demonstrators”: 81% → 1.9%"]),
    ],
)
def test_hiding_is_told_as_the_chance_of_the_models_own_answer(without_models, example, hidden):
    page = soup(without_models.get("/lab/effects", params=KNOCKOUT.examples[example]))
    said = [" ".join(line.text.split()) for line in page.select(".hidden-then")]
    assert said == [f"Hide {line}" for line in hidden]


def test_other_questions_say_what_is_missing(without_models):
    page = soup(without_models.get("/lab", params={"text": "my own words"}))
    assert "The ready-made examples" in page.select_one(".missing").text and page.h1 is None
    assert page.select_one(".missing .instead")["href"] == "/attention?text=my+own+words"
    reply = without_models.post(
        "/api/lab/pair", json={"prompts": PROMPTS, "candidates": CANDIDATES}
    )
    assert (reply.status_code, "wordlens fetch" in reply.json()["detail"]) == (503, True)
    assert without_models.get("/api/lab/pair").json()["stored"] is True


@pytest.mark.parametrize(
    ("path", "body", "limit"),
    [
        ("write", {"prompt": "a " * 257}, "256"),
        ("write", {"prompt": "a", "tokens": 201}, "200"),
        ("block", {"prompt": "a " * 25}, "24"),
        ("skip", {"prompt": "a", "candidates": ["b " * 17, "c"]}, "16"),
        ("block", {"model": DEFAULT_ENCODER, "prompt": "a"}, "does not guess the next word"),
        ("grow", {"seed": -1}, "from 0 to"),
        ("layers", {"prompt": "a " * 129}, "128"),
        ("context", {"word": "a", "sentences": ["a"] * 9}, "2 to 8"),
        ("context", {"word": "a", "sentences": ["a", "a " * 49]}, "48"),
        ("ablate", {"prompt": "a " * 49, "candidates": CANDIDATES}, "48"),
        ("fill", {"text": "a " * 129}, "128"),
        ("fill", {"model": BUILT_IN_MODELS[0].name, "text": "a ___"}, "cannot fill in a blank"),
        ("induction", {"model": DEFAULT_ENCODER}, "does not guess the next word"),
    ],
)
def test_what_cannot_be_run_is_refused_before_a_model_is_needed(without_models, path, body, limit):
    reply = without_models.post(f"/api/lab/{path}", json=body)
    assert (reply.status_code, limit in reply.json()["detail"]) == (422, True)


@pytest.mark.parametrize(
    ("path", "offered"),
    [
        ("/lab", slice(8)),
        ("/lab/effects", slice(6)),
        ("/lab/order", slice(2)),
        ("/lab/fill", slice(6, 8)),
    ],
)
def test_a_view_offers_only_the_models_that_run_in_it(without_models, path, offered):
    options = links(without_models.get(path), r'<option [^>]*value="([^"]*/[^"]*)"')
    assert options == [model.name for model in BUILT_IN_MODELS[offered]]


@pytest.mark.parametrize(
    ("address", "kept_by"),
    [
        ("/lab/anatomy?model=transformer-2017", set()),
        ("/transformer?model=one-head", set()),
        (f"/lab?model={DEFAULT_ENCODER}", {"/lab/layers"}),
    ],
)
def test_a_tab_leaves_behind_a_model_that_cannot_run_in_it(without_models, address, kept_by):
    tabs = links(without_models.get(address), r'href="(/lab/(?:layers|pairs|effects)[^"]*)"')
    assert len(tabs) == 3
    assert {tab.partition("?")[0] for tab in tabs if "model=" in tab} == kept_by
    assert [tab for tab in tabs if 'class="finding"' not in without_models.get(tab).text] == []


@pytest.mark.parametrize(
    ("path", "field"),
    [("/lab", "text"), ("/lab/effects", "prompt"), ("/lab/layers", "prompt"), ("/write", "text")],
)
def test_a_prompt_that_ends_in_a_space_is_warned_of(without_models, path, field):
    spaced, bare = (
        without_models.get(path, params={field: text}) for text in ("she was ", "she was")
    )
    assert "ends in a space" in spaced.text and "ends in a space" not in bare.text
    (mend,) = links(spaced, r"data-sets=.([^>]*).>Drop the space")
    assert json.loads(mend) == {field: "she was"}


def test_a_riddle_that_fails_close_by_offers_a_clue_that_distance_can_test(without_models):
    offer = soup(without_models.get("/lab/distance")).select_one("#result a.primary")["href"]
    page = soup(without_models.get(offer))
    assert "still does with 840 words in between" in page.h1.text
    assert not page.select("#result a.primary, .tick.wrong")
