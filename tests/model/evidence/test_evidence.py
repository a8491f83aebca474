from dataclasses import replace

import numpy as np
import pytest

from wordlens.model.evidence import cheats, verdicts
from wordlens.model.evidence.argument import argue, stored_checks
from wordlens.model.evidence.checks import check_steps
from wordlens.model.evidence.counting import ppmi
from wordlens.model.evidence.example import typical_word
from wordlens.model.evidence.records import Cheats, Interval, Seeds, Sweeps
from wordlens.model.evidence.sweeps import share_of
from wordlens.model.experiment.record import Outcome, SeedResult
from wordlens.model.storage.atomic_files import ARTIFACTS
from wordlens.model.storage.library import SHIPPED, Library
from wordlens.model.storage.shipped import read_shipped
from wordlens.model.training.recipes import RECIPES
from wordlens.model.vectors.measures import Shares, chance, nearest


@pytest.fixture(scope="module")
def checks(reference, word_class):
    return stored_checks(reference, word_class)


@pytest.mark.slow  # it makes a shipped artifact again, at full size
def test_the_stored_checks_are_what_the_code_computes(reference, word_class, checks):
    *_, fresh = check_steps(reference, word_class)
    for ours, stored in zip(fresh.vectors, checks.vectors, strict=True):
        assert vars(ours.runs["real"]) == pytest.approx(vars(stored.runs["real"]), abs=0.005)
    for ours, stored in zip(fresh.frequency.bands, checks.frequency.bands, strict=True):
        assert vars(ours.runs["real"]) == pytest.approx(vars(stored.runs["real"]), abs=0.005)
        assert vars(ours.chance) == pytest.approx(vars(stored.chance))
    headline = reference.scores(word_class)["real"].final
    for measure, null in fresh.luck.nulls.items():
        interval = fresh.luck.intervals[measure]["real"]
        assert interval.value == pytest.approx(getattr(headline, measure), abs=0.001)
        assert interval.low < interval.value < interval.high
        assert null.mean == pytest.approx(checks.luck.nulls[measure].mean, abs=0.005)
    assert fresh.luck.nulls["neighbours"].mean == pytest.approx(fresh.chance.neighbours, abs=0.003)


def test_the_probes_interval_is_as_wide_as_a_binomials(checks):
    interval = checks.luck.intervals["probe"]["real"]
    expected = 2 * 1.96 * np.sqrt(interval.value * (1 - interval.value) / 1320)
    assert interval.high - interval.low == pytest.approx(expected, rel=0.1)


def test_the_checks_agree_with_the_prototypes_figures(checks):
    real = {kind.name: tuple(vars(kind.runs["real"]).values()) for kind in checks.vectors}
    assert real["counted"] == pytest.approx((0.88, 0.91), abs=0.02)
    assert real["output"] == pytest.approx((0.82, 0.88), abs=0.025)
    assert real["joined"] == pytest.approx((0.85, 0.90), abs=0.02)
    assert checks.frequency.bands[0].runs["real"].probe == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize("name", SHIPPED)
def test_stored_checks_belong_to_one_training_and_one_label_set(name):
    library = Library()
    experiment = library.open(name)
    assert stored_checks(experiment, library.labels(experiment))
    assert stored_checks(experiment, library.labels(experiment, "number")) is None
    retrained = replace(experiment, provenance=replace(experiment.provenance, created="later"))
    assert stored_checks(retrained, library.labels(experiment)) is None


@pytest.mark.slow  # it makes a shipped artifact again, at full size
def test_the_stored_cheats_are_what_the_code_computes(
    reference, word_class, with_nltk_data, monkeypatch
):
    monkeypatch.setattr(cheats, "TOY_RECIPE", replace(cheats.TOY_RECIPE, steps=200, windows=8))
    stored, fresh = (
        read_shipped("evidence/cheats", Cheats),
        cheats.run_cheats(reference, word_class),
    )
    assert fresh.noise.same_cluster > 0.9 > 0.4 > fresh.noise.same_class
    assert fresh.noise.same_class == pytest.approx(stored.noise.same_class, abs=0.002)
    assert vars(fresh.own_words) == pytest.approx(vars(stored.own_words), abs=0.01)
    for designed in (fresh.designed, stored.designed):
        assert (designed.grammatical.same_class, designed.grammatical.same_slot) == (1, 1)
        assert (designed.arbitrary.same_class, designed.arbitrary.same_slot) == (0, 1)
    assert fresh.sixty.sentences == 60
    assert vars(fresh.sixty.chance) == pytest.approx(vars(stored.sixty.chance))
    assert fresh.sixty.loss["real"][-1] < 0.1 * fresh.sixty.chance_loss
    assert fresh.sixty.runs["real"].neighbours == pytest.approx(
        fresh.sixty.chance.neighbours, abs=0.05
    )


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_recipe_has_five_different_seeds(recipe):
    results = read_shipped(f"evidence/seeds-{recipe}", Seeds).results
    assert (
        len({result.seed for result in results})
        == len({result.runs["real"].loss for result in results})
        == 5
    )


def test_stored_chance_levels_are_the_codes(reference, word_class):
    library, level = Library(), chance(word_class)
    both = [stored_checks(library.open(name), word_class) for name in SHIPPED]
    seeds = [read_shipped(f"evidence/seeds-{recipe}", Seeds) for recipe in RECIPES]
    for record in (*both, *seeds, read_shipped("evidence/sweeps", Sweeps)):
        assert vars(record.chance) == pytest.approx(vars(level))
    for direction in (direction for checks in both for direction in checks.directions):
        own = chance(library.labels(reference, direction.name))
        assert vars(direction.chance) == pytest.approx(vars(own))
    reference_bands, tuned_bands = (
        [band.chance for band in checks.frequency.bands] for checks in both
    )
    assert reference_bands == tuned_bands
    assert read_shipped("evidence/cheats", Cheats).noise.chance == pytest.approx(level.neighbours)


def test_the_artifacts_fit_their_budget():
    assert sum(file.stat().st_size for file in ARTIFACTS.rglob("*") if file.is_file()) <= 44e6


def test_ppmi_of_a_text_counted_by_hand():
    # Four pairs: (0,1) twice, (1,0) and (1,2). 0 starts two of them, and 1 ends two.
    table = ppmi(np.array([0, 1, 0, 1, 2]), 3).toarray()
    assert table == pytest.approx(np.log(2) * np.array([[0, 1, 0], [1, 0, 1], [0, 0, 0]]))


def test_a_share_of_the_text_samples_all_of_it():
    text = np.arange(400_000)
    assert np.array_equal(share_of(text, 1), text)
    share = share_of(text, 0.01)
    assert len(share) == 4000
    assert set(share // 100_000) == {0, 1, 2, 3}


def test_verdicts_turn_with_the_figures(checks):
    def with_real(measure, interval):
        intervals = checks.luck.intervals | {
            measure: checks.luck.intervals[measure] | {"real": interval}
        }
        return replace(checks, luck=replace(checks.luck, intervals=intervals))

    assert verdicts.on_luck(checks, None).answer == "No"
    assert (
        verdicts.on_luck(with_real("neighbours", Interval(0.36, 0.34, 0.38)), None).answer
        == "It may be"
    )
    assert verdicts.on_frequency(checks, 1320).answer == "No"
    assert (
        verdicts.on_frequency(with_real("probe", Interval(0.48, 0.45, 0.5)), 1320).answer
        == "It may be"
    )

    sweeps = read_shipped("evidence/sweeps", Sweeps)
    flat = [replace(point, runs=sweeps.windows[0].runs) for point in sweeps.windows]
    assert verdicts.on_order(sweeps).answer == "Yes"
    assert "in their real order, 76% of the words" in verdicts.on_order(sweeps).reason
    assert verdicts.on_order(replace(sweeps, windows=flat)).answer == "No"
    assert verdicts.smallest_enough(sweeps).setting == 8
    assert verdicts.on_size(sweeps).answer == "A long text"
    assert verdicts.on_size(replace(sweeps, shares=sweeps.shares[-1:])).answer == "No"
    assert verdicts.on_size(replace(sweeps, widths=sweeps.widths[:2])).answer == "Both"


def test_counting_is_compared_like_for_like(checks):
    verdict = verdicts.on_counting(checks, 1320)
    assert verdict.answer == "No"
    assert "beats the model when both use only the next word" in verdict.reason  # 72% and 64%
    assert "ties with it when both use the word before as well" in verdict.reason  # 88% and 85%


@pytest.mark.parametrize(
    ("counted", "model", "answer", "outcome"),
    [(0.6, 0.8, "It helps", "loses"), (0.8, 0.8, "No", "ties"), (0.35, 0.35, "Unclear", "ties")],
)
def test_the_answer_on_counting_follows_the_figures(checks, counted, model, answer, outcome):
    shares = {"next": counted, "counted": counted}
    vectors = [
        replace(kind, runs={"real": Shares(shares.get(kind.name, model), 0)})
        for kind in checks.vectors
    ]
    verdict = verdicts.on_counting(replace(checks, vectors=vectors), 1320)
    assert (verdict.answer, verdict.reason.count(outcome)) == (answer, 2)


@pytest.mark.parametrize("doubt", ["size", "order"])
def test_the_sweeps_verdicts_say_what_they_were_measured_on(reference, word_class, doubt):
    reason = argue(reference, word_class, None).doubts[doubt].verdict.reason
    assert "separate small models, trained quickly on four novels" in reason


def test_the_example_word_is_typical_and_has_the_neighbours_that_are_scored(reference, word_class):
    example = typical_word(reference, word_class, 0.64)
    assert (example.label, sum(example.neighbours.values())) == ("NOUN", 6)
    words = [reference.corpus.vocabulary[row] for row in word_class.measured]
    scored = nearest(reference.runs["real"].final.embeddings[word_class.measured])
    assert set(example.neighbours) == {words[at] for at in scored[words.index(example.word)]}


def test_the_conclusion_follows_the_verdicts(reference, word_class, checks):
    def concluded(checks):
        return argue(reference, word_class, checks).conclusion

    assert concluded(checks).startswith("The model really does group words by type: it is not luck")
    common = replace(checks, frequency=replace(checks.frequency, probe_on_counts=0.82))
    assert concluded(common).startswith(
        "The model seems to group words by type, but there is still"
    )
    assert "it may only reflect how common words are" in concluded(common)
    assert concluded(None).startswith("This model has not been tested")
    verb_form = Library().labels(reference, "verb-form")
    assert "does not beat both its control" in argue(reference, verb_form, checks).conclusion


def test_seeds_are_shown_only_for_the_label_set_that_they_were_measured_on(reference, word_class):
    def shown(experiment, labels):
        evidence = argue(experiment, labels, None)
        return evidence.labels_title, [(seeds.recipe, seeds.text) for seeds in evidence.seeds]

    stored = [(recipe, reference.corpus.title) for recipe in RECIPES]
    assert shown(reference, word_class) == ("word class", stored)
    assert shown(reference, None) == (None, [])
    seed = SeedResult(1, dict.fromkeys(reference.runs, Outcome(4, None, 0.6, 0.8)))
    own = replace(reference, name="own", other_seeds=(seed,))
    assert shown(own, word_class)[1] == [("own", reference.corpus.title), *stored]
    assert shown(own, Library().labels(own, "number")) == ("number", [])
