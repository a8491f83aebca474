"""The included set of sentences: short facts on eight topics, written by a language model."""

import tomllib
from dataclasses import replace
from pathlib import Path

from ..lab.files.catalogue import DEFAULT_SENTENCE_MODEL
from ..progress import Report
from ..sentences.embedding import embed_texts, ready_encoder
from ..sentences.layout import lay_out_texts
from ..storage.library import SCHOOL_FACTS
from ..vectors.space import Space

SOURCE = "facts that a language model wrote and labelled for Wordlens, which no person has checked"


def school_facts(report: Report) -> Space:
    by_topic = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    rows = [
        (fact, topic) for topic, facts in by_topic.items() for fact in facts.strip().splitlines()
    ]
    texts, topics = zip(*rows, strict=True)
    model = ready_encoder(DEFAULT_SENTENCE_MODEL, "cpu", report)
    space = embed_texts(model, texts, name=SCHOOL_FACTS, columns={"topic": topics}, report=report)
    return replace(lay_out_texts(model, space, report), source=SOURCE)
