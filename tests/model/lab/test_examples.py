import re
from dataclasses import replace

import pytest

from wordlens.model.errors import InputError, NotFoundError
from wordlens.model.lab import examples
from wordlens.model.lab.examples import DEFAULT_PAIR, PAIRS, filler, prompts_of


def test_the_suitcase_prompts():
    big = (
        "The suitcase would not fit in the car because it was too big.\n"
        "Question: What was too big?\nAnswer: The"
    )
    assert prompts_of(DEFAULT_PAIR) == [big, big.replace("big", "small")]


def test_spaces_in_brackets_a_fixed_question_and_a_bare_answer():
    pair = replace(DEFAULT_PAIR, sentence="Al [ won / lost ].", question="Who?", answer_start="")
    assert prompts_of(pair, 2)[1] == "Al lost. The morning.\nQuestion: Who?\nAnswer:"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sentence": "It was big."}, "Yours has 0"),
        ({"sentence": "[a/b] [c/d]"}, "Yours has 2"),
        ({"sentence": "It was [big/small"}, "sentence has brackets"),
        ({"sentence": "[a/b/c]"}, "sentence has brackets"),
        ({"sentence": "[big/ ]"}, "two different words"),
        ({"sentence": "[big/big]"}, "two different words"),
        ({"question": "What was [big]?"}, "question has brackets"),
        ({"question": " "}, "question is empty"),
    ],
)
def test_bad_notation_is_explained(change, cause):
    with pytest.raises(InputError, match=cause):
        prompts_of(replace(DEFAULT_PAIR, **change))


def test_pairs_are_found_by_name_and_credited():
    assert [pair.name for pair in PAIRS if pair.source != "Model-written"] == [
        "suitcase",
        "trophy",
        "councilmen",
    ]
    assert examples.find_pair("trophy") == PAIRS[1]
    with pytest.raises(NotFoundError):
        examples.find_pair("teapot")


def test_filler_has_the_length_asked_for_and_extends_itself():
    assert [len(filler(words).split()) for words in (0, 1, 32, 8192)] == [0, 1, 32, 8192]
    assert filler(8192).startswith(filler(2048).removesuffix("."))


def test_filler_is_neutral_for_every_built_in_pair():
    prose = set(re.findall(r"\w+", filler(2048).lower()))
    words = {word for pair in PAIRS for word in pair.candidates + examples.deciding_words(pair)}
    assert prose & (words | {"it"}) == set()
