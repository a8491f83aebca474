"""The views of an exported site, and the choices that each keeps without a server.

Every combination of a view's choices is a file, so only the few that matter most are kept.
"""

from collections.abc import Collection
from typing import Any

from ...model.lab.questions import LabQuestion
from . import parameters as p
from . import site
from .declaration import LABELS, Parameter, View

Kept = dict[str, Collection[Any] | None]
"""By parameter: the values that are kept, or None for all that its controls offer."""


def _all_of(*parameters: Parameter[Any]) -> Kept:
    return {parameter.name: None for parameter in parameters}


def _set_by_examples(view: View) -> Kept:
    question = view.questions[0]
    assert isinstance(question, LabQuestion)
    return {name: None for example in question.examples.values() for name in example}


_WRITE: Kept = {
    "temperature": (0, 0.7, 1, 1.5),
    "seed": range(3),
    p.LENGTH.name: range(1, 6),
    p.PLACE.name: (-1,),
}

EXPORTED: dict[View, Kept] = {
    site.MAP: _all_of(p.PROJECTION, LABELS),
    site.NEIGHBOURS: _all_of(p.WORD, p.SECOND_OF_PAIR),
    site.PROBE: _all_of(p.CELL),
    site.ARITHMETIC: _all_of(p.SUM),
    site.AXIS: _all_of(*p.AXIS_GROUPS),
    site.WRITE: _all_of(p.START) | _WRITE,
    site.TOKENS: _all_of(p.CUT_TEXT),
    site.HEATMAPS: _all_of(p.SENTENCE, p.POSITION),
    site.STEPS: _all_of(p.SENTENCE, p.SOFTNESS),
    site.LEARN: _all_of(p.SENTENCE, p.RATE),
    site.HIDE: _all_of(p.SENTENCE),
    **{view: _all_of(p.VECTORS) for view in (site.EVIDENCE, *site.DOUBTS)},
    **{
        view: _set_by_examples(view)
        for view in site.VIEWS
        if view.questions and view is not site.SWITCH_OFF
    },
    site.LESSONS: {},
    site.SCREEN: {},
    site.WORKSHEET: {},
}
