"""Embedding, comparing and searching, against plain sentence-transformers and scikit-learn."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from wordlens.model import api as words
from wordlens.model.errors import InputError, NeedsWordsError, UnavailableError
from wordlens.model.lab.api import load_model
from wordlens.model.lab.experiments.encoding import QUESTIONS
from wordlens.model.lab.experiments.sentences import COMPARE, NEGATION, WHO_BIT_WHOM
from wordlens.model.lab.files.model_files import complete_folder
from wordlens.model.lab.running import encoders
from wordlens.model.sentences import api
from wordlens.model.sentences.landing import land_own
from wordlens.model.sentences.layout import mapped_part, places, region_names
from wordlens.model.sentences.search import encoding_of, is_weak, search_with
from wordlens.model.text.keywords import keywords_of, shuffled
from wordlens.model.text.text_lists import usable_texts
from wordlens.model.vectors import sentence_set
from wordlens.model.vectors.sentence_rows import set_of

from ...fixtures.mock_hub import NAME, cut_short, mock_hub
from ...fixtures.sentences import MORE_ROWS, TEXTS, delimited

LONG = "The suitcase would not fit in the car. " * 12


@pytest.fixture(scope="module")
def plain(tiny_encoder_folder):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(tiny_encoder_folder, device="cpu")


@pytest.fixture(scope="module")
def facts():
    return words.Library().space("school-facts")


def cosines(plain, texts, others=None):
    first, second = (plain.encode_document(each) for each in (texts, others or texts))
    return plain.similarity(first, second).numpy()


def test_each_text_gets_the_librarys_vector_across_slices(encoder, plain, monkeypatch):
    monkeypatch.setattr(encoders, "TEXTS_A_SLICE", 5)
    reports, texts = [], [TEXTS[0], None, float("nan"), *TEXTS]
    space = api.embed_texts(
        encoder, texts, name="a", columns={"at": range(15)}, report=reports.append
    )
    assert space.vectors == approx(plain.encode_document(TEXTS), abs=1e-5)
    assert space.sentences.columns["at"] == ["0", *map(str, range(4, 15))]
    assert (len(reports), reports[-1].share) == (3, 1)


def test_text_that_the_model_cuts_off_is_marked_where_it_stops(encoder):
    space = api.embed_texts(encoder, [LONG, "It was big.", "It was small."], name="a")
    [(row, read)] = space.sentences.cut_off.items()
    start, shorter = encoder.encode([LONG[:read], LONG[: read - 1].rstrip().rpartition(" ")[0]])
    assert row == 0 and start == approx(space.vectors[0], abs=1e-5)
    assert shorter != approx(start, abs=1e-3)
    assert "One text is too long" in space.all_notes[-1]


def test_comparing(encoder, plain):
    found = api.compare_sentences(encoder, WHO_BIT_WHOM)
    assert found.cosines == approx(cosines(plain, list(WHO_BIT_WHOM)), abs=1e-5)
    assert found.shuffled_cosines == approx(cosines(plain, found.shuffled), abs=1e-5)
    assert found.shared_words[0] == [1, 1, 0]


def test_leaving_out_each_word(encoder, plain):
    found = api.leave_out_words(encoder, ["the big car", "Yes"])
    expected = cosines(plain, ["big car", "the car", "the big"], ["Yes"])[:, 0]
    assert [word.cosine for word in found.words[0]] == approx(expected, abs=1e-5)
    assert found.words[1] == []


def test_a_search_ranks_by_cosine_beside_tf_idf(encoder, plain, tickets):
    from sklearn.feature_extraction.text import TfidfVectorizer

    question = "Can I pay by card, by CARD?"
    found = api.search_texts(encoder, tickets, question)
    expected = plain.similarity(plain.encode_query([question]), tickets.vectors)[0].numpy()
    assert [near.text for near in found.results] == [TEXTS[at] for at in np.argsort(-expected)[:10]]
    assert found.results[0].cosine == approx(expected.max(), abs=1e-5)

    counter = TfidfVectorizer(analyzer=keywords_of)
    scores = (counter.fit_transform(TEXTS) @ counter.transform([question]).T).toarray()[:, 0]
    assert [near.score for near in found.keywords] == approx(sorted(scores[scores > 0])[::-1])
    assert found.keywords[0].shared == ["can", "i", "pay", "card"]
    assert api.search_texts(encoder, tickets, "🙂").keywords == []


def test_a_match_is_judged_on_the_models_own_scale():
    assert is_weak(0.3, -0.1) and not is_weak(0.5, -0.1)
    assert is_weak(0.78, 0.7) and not is_weak(0.9, 0.7)


def test_the_control_is_the_same_texts_shuffled(encoder, plain):
    texts, topics = zip(*MORE_ROWS[1:], strict=True)
    tickets = api.embed_texts(encoder, texts, name="a", columns={"topic": topics})
    labels = tickets.label_sets["topic"]
    assert api.summarise_texts(tickets, labels).neighbours.shuffled is None
    mapped = api.lay_out_texts(encoder, tickets)
    expected = plain.encode_document([shuffled(text) for text in texts])
    assert mapped.sentences.layout.control == approx(expected, abs=1e-5)
    assert api.summarise_texts(mapped, labels).neighbours.chance == approx(7 / 23)


def test_a_table_sorted_by_label_does_not_flatter_the_keywords():
    texts = usable_texts("", [f"w{at}" for at in range(300)], {"c": sorted("abc" * 100)})
    space = set_of("a", texts, np.random.default_rng(0).normal(size=(300, 8)))
    summary = api.summarise_texts(space, space.label_sets["c"])
    assert summary.neighbours.keywords == approx(1 / 3, abs=0.04)
    assert "do not clearly group" in summary.finding


def test_a_large_set_maps_a_sample_and_finds_neighbours_among_all(tickets, monkeypatch):
    monkeypatch.setattr(sentence_set, "MOST_MAPPED", 6)
    large = replace(tickets)
    assert sentence_set.mapped_rows(12).tolist() == [0, 2, 4, 5, 7, 10]  # stored layouts need this
    assert mapped_part(large).words == [TEXTS[row] for row in (0, 2, 4, 5, 7, 10)]
    unit = large.runs["real"].unit(slice(None))
    nearest = np.argsort(-unit @ unit[1])[1:6].tolist()
    assert [near.row for near in land_own(large, 1).nearest] == nearest


def test_a_model_is_named_only_if_it_made_the_vectors(encoder, tickets):
    unnamed = replace(tickets, sentences=replace(tickets.sentences, model=None))
    with pytest.raises(InputError, match="until the model that made them is named"):
        api.search_texts(encoder, unnamed, "card")
    assert api.name_model(encoder, unnamed).sentences.model == tickets.sentences.model
    for cause, vectors in {
        "cosine of": tickets.vectors[:, ::-1],
        "they have 8": np.ones((12, 8)),
    }.items():
        with pytest.raises(InputError, match=cause):
            api.name_model(encoder, replace(unnamed, vectors=vectors))


def test_each_kind_of_model_and_space_refuses_the_others_work(tickets, encoder, tiny_folder):
    for ask in (words.neighbours, words.arithmetic, words.closeness):
        with pytest.raises(NeedsWordsError, match="needs single words"):
            ask(tickets, "card")
    with pytest.raises(InputError, match="needs a set of sentences"):
        api.search_texts(encoder, words.Library().space("melville"), "whale")
    with pytest.raises(InputError, match="only gives one vector"):
        load_model(encoder.name)
    with pytest.raises(InputError, match="not a sentence-transformers model"):
        api.load_encoder(tiny_folder("gpt2"))


def test_an_encoder_downloads_with_its_stages(tiny_encoder_folder, encoder, tmp_path, monkeypatch):
    with mock_hub(tiny_encoder_folder, tmp_path, monkeypatch) as hub:
        hub.flowing.set()
        folder = api.download(NAME)
        assert api.load_encoder(NAME).encode(TEXTS) == approx(encoder.encode(TEXTS))
        cut_short(folder / "1_Pooling/config.json")
        with pytest.raises(UnavailableError, match="1_Pooling"):
            complete_folder(NAME)


def test_the_stored_examples_give_the_published_cosines():
    film, dog = (COMPARE.stored_answer(sentences="\n".join(s)) for s in (NEGATION, WHO_BIT_WHOM))
    assert [*film.cosines[0][1:], dog.cosines[0][1]] == approx([0.75, 0.61, 0.11, 0.98], abs=0.005)


def test_the_included_set_shows_what_its_lesson_says(facts):
    tummy, _, mars, missing, birds = (
        search_with(encoding_of(facts, text).stored, facts, text) for text in QUESTIONS
    )
    assert "stomach" in tummy.results[0].text and "shares no words" in tummy.finding
    assert "puts it first too" in mars.finding and "Even the best match is weak" in missing.finding
    assert all("cannot fly" in near.text for near in birds.results[:2])


def test_a_column_of_dates_is_not_the_usual_label_set():
    columns = {"created": ["2026-03-01", "2026-03-02"] * 6, "topic": ["post"] * 6 + ["pay"] * 6}
    assert list(sentence_set.Sentences(None, columns).label_sets()) == ["topic", "created"]


def test_a_region_is_named_by_words_of_the_texts_around_it(facts):
    part = mapped_part(facts)
    regions = region_names(part)["real"]
    assert len({region.name for region in regions}) == len(regions) >= 6
    for region in regions:
        away = np.linalg.norm(places(part)["real"] - [region.x, region.y], axis=1)
        around = " ".join(part.words[row].lower() for row in np.argsort(away)[:30])
        assert region.name.split(", ")[0] in around


def test_a_label_that_gathers_in_one_place_names_it(facts):
    part, topics = mapped_part(facts), facts.label_sets["topic"]
    regions, in_control = region_names(part, topics).values()
    for named in (regions, in_control):
        assert sorted(region.name for region in named) == sorted(topics.classes)
    for region in regions:
        away = np.linalg.norm(places(part)["real"] - [region.x, region.y], axis=1)
        assert [topics.class_of(row) for row in np.argsort(away)[:10]].count(region.name) > 5


@pytest.mark.slow
def test_the_real_model_gives_the_stored_vectors_and_runs_the_manual(facts, tmp_path, monkeypatch):
    try:
        api.download(api.DEFAULT_SENTENCE_MODEL)
    except UnavailableError as error:
        pytest.skip(str(error))
    model = api.load_encoder(api.DEFAULT_SENTENCE_MODEL)
    assert model.encode(facts.words[::20]) == approx(facts.vectors[::20], abs=1e-4)
    stored = encoding_of(facts, QUESTIONS[0]).stored.vectors
    assert model.encode(QUESTIONS[:1], are_questions=True) == approx(stored, abs=1e-3)

    assert api.compare_sentences(model, ["I love 🍕", "Naïve"]).unknown == ["🍕"]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORDLENS_HOME", str(tmp_path))
    Path("tickets.csv").write_text(delimited(), "utf-8", newline="")
    manual = (Path(__file__).parents[3] / "docs/sentences.md").read_text("utf-8")
    exec(manual.split("```python")[1].split("```")[0], {})
    found = api.search_texts(model, words.Library().space("tickets"), "I want my money back")
    assert found.results[0].text == TEXTS[0]
