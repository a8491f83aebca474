"""Which parts of each view make one screen: as much as a projector shows in legible type."""

from ...model.text.tokens import normalise, words_of
from . import parameters as p
from . import site
from .declaration import Query, View

SHORT_SENTENCE_WORDS, SHORT_SENTENCE_CHARACTERS = 13, 70

_USUAL = {
    site.MAP: "maps",
    site.NEIGHBOURS: "neighbours",
    site.PROBE: "accuracy",
    site.ARITHMETIC: "form,arrows",
    site.TWO_SPACES: "neighbours",
    site.WRITE: "controls,odds",
    site.TOKENS: "form,shuffled",
    site.HEATMAPS: "form,sentence,heatmaps",
    site.STEPS: "form,play",
    site.LEARN: "form,target,picker",
    site.DOUBTS[0]: "noise",
    site.COPYING: "scores",
    site.LAYERS: "form,guesses",
    site.PAIRS: "form,pair",
    site.DISTANCE: "form",
    site.EFFECTS: "form,bars",
    site.SWITCH_OFF: "grids",
}
"""A view that is not listed shows none of its optional parts."""

_WHEN_SET = {
    (site.NEIGHBOURS, p.SECOND_OF_PAIR.name): "similarity",
    (site.PROBE, p.CELL.name): "confusion",
    (site.WRITE, "model"): "controls,lab",
    (site.STEPS, p.SOFTNESS.name): "form,softness",
    (site.LAYERS, "word"): "form,rank",
    (site.LAYERS, "token"): "form,rank",
    (site.EFFECTS, "hidden"): "hiding",
    (site.SWITCH_OFF, "off"): "next",
}
"""Whoever has set one of these parameters wants to show the part that it changes."""

_WHEN_LONG = {site.HEATMAPS: "form,sentence", site.STEPS: "form,softness", site.LEARN: ""}
"""The usual parts of these views need a row for each word of the sentence."""


def screen_parts(view: View, query: Query) -> list[str]:
    asked_for = (_WHEN_SET.get((view, name)) for name, values in query.items() if any(values))
    parts = next(filter(None, asked_for), _USUAL.get(view, ""))
    sentence = normalise(p.SENTENCE.read(query) or "")
    if len(words_of(sentence)) > SHORT_SENTENCE_WORDS or len(sentence) > SHORT_SENTENCE_CHARACTERS:
        parts = _WHEN_LONG.get(view, parts)
    return ["finding", *filter(None, parts.split(",")), "plain"]
