"""The Transformer pages with no model downloaded: what they draw, say and link to."""

import json
import math
import re
from itertools import product
from urllib.parse import parse_qs, urlsplit

import pytest

from wordlens.model.lab.examples import WHOLE_MODEL_PROMPTS
from wordlens.model.lab.questions import BOTH_FAMILIES, ONE_HEAD
from wordlens.model.lab.transformer.stages import STAGES

from ....fixtures.pages import finding, soup
from .conftest import jobs

GPT2, LLAMA = BOTH_FAMILIES
MODELS = (GPT2, LLAMA, ONE_HEAD)
PROMPT = next(iter(WHOLE_MODEL_PROMPTS))
NUMBER = r"\(?(−?\d+\.\d+)\)?"


def numbers(pattern, text):
    found = re.search(pattern.replace("#", NUMBER), " ".join(text.split()))
    return [float(number.replace("−", "-")) for number in found.groups()]


def test_the_widths_in_the_picture_are_the_models_numbers(without_models):
    asked = {"layer": 9, "head": 6, "position": 11}
    journey = without_models.get("/api/lab/transformer", params=asked).json()["result"]
    page = soup(without_models.get("/transformer", params=asked))
    for picture in page.select(".diagram"):
        *fan, added = (float(line["stroke-width"]) for line in picture.select(".line.attention"))
        assert [width / sum(fan) for width in fan] == pytest.approx(journey["weights"], abs=1e-3)
        widened = float(picture.select_one(".line.feed-forward")["stroke-width"])
        lengths = journey["added"]["attention-9"] / journey["added"]["feed-forward-9"]
        assert (added / widened) ** 2 == pytest.approx(lengths, rel=0.01)
        best = journey["next"]["guesses"][0]
        assert picture.select_one(".guess-name.best").text == best["text"].strip()
        assert [token.text for token in picture.select("text.later")] == ["drink", "to"]
    assert page.select("#sums") == []


@pytest.mark.parametrize("model", MODELS)
def test_every_stage_opens_and_links_onward_with_the_sentence(without_models, model):
    for stage in STAGES:
        page = without_models.get(
            "/transformer", params={"model": model, "stage": stage, "sums": 1}
        )
        if model == ONE_HEAD and stage in ("norm", "feed-forward", "blocks"):
            assert finding(page).startswith("This small model") and "<math" not in page.text
            continue
        assert soup(page).select("#sums math") or stage == "tokens"
        address = soup(page).select(".onward-links a")[-1]["href"]
        assert [PROMPT] in parse_qs(urlsplit(address).query).values()
        assert finding(without_models.get(address).raise_for_status()), address
    assert jobs(without_models) == []


@pytest.mark.parametrize("model", BOTH_FAMILIES)
def test_each_worked_cell_is_true_arithmetic(without_models, model):
    def worked(stage, pattern):
        asked = {"model": model, "stage": stage, "sums": 1, "layer": 5, "head": 4, "position": 7}
        page = soup(without_models.get("/transformer", params=asked))
        return numbers(pattern, page.select_one("#sums .worked").text)

    def near(value):
        return pytest.approx(value, abs=0.02)

    if model == GPT2:
        token, place, total = worked("embeddings", r"# \+ # = #")
        assert token + place == pytest.approx(total, abs=0.002)
        x, mean, spread, gain, bias, normed = worked("norm", r"becomes # − #\) ÷ # × # \+ # = #")
        assert (x - mean) / spread * gain + bias == near(normed)
        given, activation = worked("feed-forward", r"GELU# = #")
        assert given * (1 + math.erf(given / math.sqrt(2))) / 2 == near(activation)
    else:
        first, second, turned = worked("embeddings", r"# × cos\(7\) − # × sin\(7\) = #")
        assert first * math.cos(7) - second * math.sin(7) == near(turned)
        x, spread, gain, normed = worked("norm", r"becomes # ÷ # × # = #")
        assert x / spread * gain == near(normed)
        given, factor, activation = worked("feed-forward", r"SiLU# × # = #")
        assert given / (1 + math.exp(-given)) * factor == pytest.approx(activation, abs=0.05)
    product, score = worked("attention", r"= #\. Dividing by √64 gives #")
    assert product / 8 == near(score)
    *parts, after = worked("blocks", r"# \+ # \+ # = #")
    assert sum(parts) == near(after)
    total, percentage = worked("output", r"÷ # = ([\d.]+)%")
    assert 100 / total == pytest.approx(percentage, abs=0.6)


@pytest.mark.parametrize("model", MODELS)
def test_the_waterfalls_bars_follow_on_and_end_at_the_total(without_models, model):
    page = soup(without_models.get("/transformer/decided", params={"model": model}))
    bars = json.loads(page.select_one(".chart")["data-figure"])["data"][0]
    *steps, (_, total) = zip(bars["base"], bars["y"], strict=True)
    ends = [base + size for base, size in steps]
    assert [base for base, _ in steps] == pytest.approx([0, *ends[:-1]])
    answer = without_models.get(page.select_one(".twin a")["href"]).json()
    contrast = (answer["runs"]["real"] if model == ONE_HEAD else answer["result"])["contrast"]
    assert ends[-1] == pytest.approx(contrast, abs=1e-3) and total == contrast
    assert len(steps) == {GPT2: 26, LLAMA: 62, ONE_HEAD: 3}[model]


def test_beside_the_shuffled_run_the_sentences_say_which_run_they_mean(without_models):
    page = soup(without_models.get("/transformer/decided", params={"model": ONE_HEAD}))
    for sentence in (page.h1, page.select_one(".account")):
        assert sentence.text.startswith("The model that read real sentences")


@pytest.mark.parametrize("address", ["/attention?text=", "/transformer?model=one-head&prompt="])
def test_a_finding_speaks_of_the_control_only_where_it_is_shown(without_models, address):
    for stage in ("", "&stage=attention"):
        both, alone = (
            soup(without_models.get(f"{address}I+do+not{stage}&show=finding{part}")).h1.text
            for part in ("", ",real")
        )
        assert "shuffled" in both and "shuffled" not in alone


def test_a_sentence_that_needs_a_download_is_offered_to_the_one_head_model(without_models):
    typed = "<b>my</b> dog & {{7*7}}"
    page = soup(without_models.get("/transformer", params={"prompt": typed}))
    drawn = soup(without_models.get(page.select_one(".notice a.primary")["href"]))
    assert drawn.select_one("#prompt").text.strip() == typed
    names = [name.text for name in drawn.select(".level .token-name")]
    assert names[:4] == ["b (?)", "my", "b (?)", "dog (?)"] and len(drawn.select(".drawing")) == 2


@pytest.mark.parametrize("path", ["/transformer", "/transformer/decided"])
def test_every_example_opens_in_all_three_models(without_models, path):
    for model, prompt in product(MODELS, WHOLE_MODEL_PROMPTS):
        page = without_models.get(path, params={"model": model, "prompt": prompt})
        assert soup(page.raise_for_status()).select(".stepping, .skipped"), (model, prompt)


@pytest.mark.parametrize("model", [GPT2, ONE_HEAD])
def test_a_long_sentence_or_a_missing_layer_is_refused_at_once(without_models, model):
    for asked, said in (({"prompt": "a " * 25}, "24"), ({"layer": 12}, "The layer must be")):
        page = without_models.get("/transformer", params={"model": model, **asked})
        assert page.status_code == 422 and said in soup(page).select_one("form .error").text


def test_a_mistaken_sequence_starts_no_training(without_models):
    for path in ("/lab/grow", "/api/lab/grow"):
        reply = without_models.get(path, params={"seed": 1, "sequence": "ab" * 25})
        assert reply.status_code == 422 and "48 at most" in reply.text
    assert jobs(without_models) == []


def test_a_lesson_that_trains_from_another_seed_needs_no_download(without_models, tmp_path):
    (folder := tmp_path / "home/lessons").mkdir(parents=True)
    screen = '[[screen]]\ntitle = "Grow"\nview = "/lab/grow?seed=3&show=curves"'
    (folder / "mine.toml").write_text(f'title = "Mine"\n{screen}', "utf-8")
    mine = without_models.get("/api/lessons").json()["lessons"][-1]
    assert (mine["name"], mine["warnings"]) == ("mine", [])


def test_step_by_step_shows_one_stage_with_its_formula_and_folds_a_long_sentence(without_models):
    text = "she was very happy " * 10
    page = soup(without_models.get("/attention/steps", params={"text": text, "stage": "mix"}))
    assert [heading.text for heading in page.select(".stage-heading h2")] == [
        "Step 3 of 6 Mix what they hand over"
    ]
    assert len(page.select("math")) == 1 and not page.select("[type=range]")
    picture = page.select_one(".level")
    assert picture.select_one(".token-name").text == "first 17"
    assert len(picture.select(".token-name")) == 24


def test_the_diagram_follows_the_weights_that_were_set_and_the_step_that_was_taken(without_models):
    page = soup(without_models.get("/attention/steps?text=She+could+not&real=1&real=0&real=0"))
    picture = page.select_one(".level")
    assert [name.text for name in picture.select(".source-name")] == ["She 100%"]
    assert picture.select_one(".guess-name.best").text == page.select_one("#outcome-real th").text
    assert (
        f"“{picture.select_one('.guess-name.best').text}”"
        in page.h1.text.partition("With its own")[0]
    )

    page = soup(without_models.get("/attention/learn?text=She+could+not+help"))
    assert page.select_one(".level .note.best").text == page.select(".readings b")[1].text


def test_the_overview_gives_the_guess_and_makes_way_for_the_stages(without_models):
    page = soup(without_models.get("/transformer"))
    assert page.select_one(".overview th").text == page.select_one(".guess-name.best").text
    opened = soup(without_models.get(page.select_one(".overview .attention a")["href"]))
    assert not opened.select(".overview") and opened.select(".ahead .guess-name")
    assert opened.select(".source-name") and not opened.select(".ahead .source-name")
