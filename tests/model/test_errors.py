"""An error names the field that caused it."""

from multiprocessing import Pipe

import pytest

from wordlens.model.api import measure, summarise
from wordlens.model.errors import InputError, NotFoundError, WordlensError
from wordlens.model.results.attention import attend
from wordlens.model.results.axis import along_axis
from wordlens.model.results.hiding import hide_words
from wordlens.model.results.learning import learn
from wordlens.model.results.walkthrough import walk_through
from wordlens.model.results.word import look_up
from wordlens.model.storage.library import Library

TEXT = "she was very"
MISTAKES = [
    ("text", lambda trained: attend(trained, None, "?")),
    ("position", lambda trained: attend(trained, None, TEXT, position=3)),
    ("step", lambda trained: attend(trained, None, TEXT, step=7)),
    ("word", lambda trained: look_up(trained, None, "hapy")),
    ("target", lambda trained: learn(trained, TEXT, target="hapy")),
    ("rate", lambda trained: learn(trained, TEXT, rate=2)),
    ("text", lambda trained: hide_words(trained, None, "she")),
    ("first", lambda trained: hide_words(trained, None, TEXT, ("hapy", "sad"))),
    ("second", lambda trained: hide_words(trained, None, TEXT, ("", "hapy"))),
    ("second", lambda trained: hide_words(trained, None, TEXT, ("happy", "Happy"))),
    ("hidden", lambda trained: hide_words(trained, None, TEXT, hidden=[2])),
    ("real", lambda trained: walk_through(trained, None, TEXT, weights={"real": [1]})),
    (
        "shuffled",
        lambda trained: walk_through(trained, None, TEXT, weights={"shuffled": [2, 0, 0]}),
    ),
    ("start", lambda trained: along_axis(trained.space(), "?", "see")),
    ("end", lambda trained: along_axis(trained.space(), "see", "zzyzx")),
    ("end", lambda trained: along_axis(trained.space(), "see", "See")),
    ("experiment", lambda trained: Library().open("missing")),
    ("labels", lambda trained: Library().labels(trained, "missing")),
]


@pytest.mark.parametrize(("field", "mistake"), MISTAKES, ids=[field for field, _ in MISTAKES])
def test_the_field_at_fault_is_named(reference, field, mistake):
    with pytest.raises(WordlensError) as raised:
        mistake(reference)
    assert raised.value.field == field


def test_the_field_and_suggestions_survive_the_trip_from_a_worker(reference):
    with pytest.raises(NotFoundError) as raised:
        learn(reference, TEXT, target="hapy")
    server, worker = Pipe()
    with server, worker:
        worker.send(raised.value)
        error = server.recv()
    assert (type(error), str(error)) == (NotFoundError, "This model does not know the word “hapy”.")
    assert (error.field, error.suggestions[0]) == ("target", "happy")


def test_labels_of_other_words_are_refused(reference, word_class):
    library = Library()
    others = library.labels(library.space("melville"))
    for ask in (
        lambda: summarise(reference, others),
        lambda: reference.space().scores(others),
        lambda: measure(reference.space().vectors[:2000], word_class),
    ):
        with pytest.raises(InputError, match=r"is for [\d,]+ words, and here there are"):
            ask()
