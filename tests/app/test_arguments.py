"""In a notebook, an argument of the wrong type is named, with a way to get the right one."""

import inspect
import pickle  # noqa: TID251 (multiprocessing sends functions this way)
from importlib import import_module

import pytest

from wordlens.app.api import export_files
from wordlens.model import api
from wordlens.model.lab import api as lab

from ..fixtures.offered import MODULES


def message_of(function, *args, **kwargs):
    with pytest.raises(api.InputError) as raised:
        function(*args, **kwargs)
    return str(raised.value)


def test_the_library_the_lab_and_exports_name_the_argument(reference, tmp_path):
    assert message_of(api.Library(tmp_path).labels, "reference").startswith(
        "The argument “experiment” of Library.labels must be an Experiment or a Space, "
        "but it is the string 'reference'. Get an Experiment from library.open(name)"
    )
    assert "“labels” of export_files must be a LabelSet or None" in message_of(
        export_files, reference, "word-class", "csv"
    )
    assert "Get a LabModel from load_model(name)" in message_of(lab.head_maps, "gpt2", "a cat")
    assert "“model” of scoreboard_steps" in message_of(lab.run_to_end, lab.scoreboard_steps("gpt2"))


def test_annotations_that_are_stored_as_strings_are_compared_too():
    assert "“model” of run_order must be a LabModel" in message_of(lab.run_order, "gpt2", "x y z")


def test_a_missing_argument_keeps_its_usual_message(reference):
    with pytest.raises(TypeError, match="missing 2 required positional arguments"):
        export_files(reference)


def test_a_fault_of_ours_is_not_blamed_on_right_arguments(reference, word_class, monkeypatch):
    monkeypatch.setattr("wordlens.app.rendering.exports.whole", lambda files: files.missing)
    with pytest.raises(AttributeError, match="missing"):
        export_files(reference, word_class, "csv")


def test_what_is_no_space_is_named_with_a_way_to_get_one(reference):
    given = {
        "an Experiment": reference,
        "a list of str": ["cat", "dog"],
        "the string 'everyday'": "everyday",
        "a Run": reference.runs["real"],
        "None": None,
    }
    for described, value in given.items():
        assert message_of(api.neighbours, value, "man") == (
            f"The argument “space” of neighbours must be a Space, but it is {described}. "
            "Get a Space from library.space(name), experiment.space() or "
            "make_space(name, words, vectors)."
        )
    assert "“other” of compare_spaces" in message_of(api.compare_spaces, reference.space(), [])


def test_lists_and_the_fields_of_a_document_are_looked_into(reference):
    assert "“words” of closeness must be a string" in message_of(
        api.closeness, reference.space(), ["man", "woman"]
    )
    assert "each item is a Document" in message_of(api.preview_documents, ["Some text."])
    assert "field “text” of a Document must be a string" in message_of(
        api.preview_documents, [api.Document("title", ["Some text."])]
    )


def test_a_call_that_works_is_not_refused_for_its_types(reference):
    with_corpus = api.cut_into_tokens("she was", reference.corpus)
    assert api.cut_into_tokens("she was", reference.space()) == with_corpus


def test_every_public_function_is_covered_and_can_be_sent_to_another_process():
    for module in map(import_module, MODULES):
        for function in filter(inspect.isfunction, (vars(module)[name] for name in module.__all__)):
            assert function.__module__ == module.__name__
            assert pickle.loads(pickle.dumps(function)) is function
            inspect.signature(function, eval_str=True)  # raises if a name is only for type checking
