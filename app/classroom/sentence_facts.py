"""A lesson's figures about search by meaning, from the included set and the stored answers."""

from functools import cache

from ...model.lab.experiments.encoding import QUESTIONS
from ...model.lab.experiments.sentences import COMPARE, WHO_BIT_WHOM
from ...model.results.findings import clearly_above
from ...model.results.numbers import fixed, percent, thousands
from ...model.sentences.search import encoding_of, search_with
from ...model.sentences.summary import summarise_texts
from ...model.storage.library import SCHOOL_FACTS, SHIPPED_ONLY


@cache
def sentence_figures() -> dict[str, str]:
    space = SHIPPED_ONLY.space(SCHOOL_FACTS)
    topics = summarise_texts(space, SHIPPED_ONLY.labels(space)).neighbours
    encoded = encoding_of(space, QUESTIONS[0]).stored
    assert topics and encoded
    found = search_with(encoded, space, QUESTIONS[0])
    dog, bite = COMPARE.stored_answer(), COMPARE.stored_answer(sentences="\n".join(WHO_BIT_WHOM))
    holds = clearly_above(topics.shuffled or 0, topics.chance, space.size)
    return {
        "sentence_numbers": str(space.dimensions),
        "facts_texts": thousands(space.size),
        "facts_real": percent(topics.real),
        "facts_shuffled": percent(topics.shuffled),
        "facts_keywords": percent(topics.keywords),
        "facts_chance": percent(topics.chance),
        "tummy_answer": found.results[0].text,
        "facts_verdict": f"The topics {'stay together' if holds else 'fall apart'}",
        "dog_likest": dog.sentences[dog.others(0)[0]],
        "bite_score": fixed(bite.cosines[0][1]),
        "bite_verdict": "Nearly the same" if bite.cosines[0][1] > 0.8 else "Very different",
    }
