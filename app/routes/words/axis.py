"""Axis: any words along the line between two groups of words."""

from statistics import fmean

from fastapi import Response

from ....model.results.axis import (
    EXAMPLES,
    JOBS,
    Along,
    AlongInRun,
    Statistic,
    class_lists,
    example_axes,
)
from ....model.results.words import Neighbour
from ....model.text.labels import LabelSet
from ....model.vectors.space import Space
from ....model.vectors.table import RunName
from ...figures.figure import Figure, Spec, literal, named_ticks, point_label, shortened
from ...figures.maps import word_marks
from ...figures.style import INK, RUN_COLOURS, Palette
from ...rendering.page import Page
from ...rendering.problems import offer_of
from ...rendering.responses import Context
from ...views.site import AXIS
from ..questions import opening, question_page
from ..showing import shows


@shows(AXIS)
def axis_page(page: Page) -> Response:
    space, labels = page.chosen.space, page.chosen.labels

    def show(along: Along) -> Context:
        asked, _ = opening(page, AXIS.questions[0])
        offer = offer_of(along.missing, page, **asked | changes)
        if along.test is None:
            return {"offer": offer, "figures": word_clouds(along, space, labels)}
        return {
            "offer": offer,
            "figures": word_bars(along, space),
            "random": random_groups(along, space, along.test),
        }

    # The example's second group goes with its first.
    is_alone = page.asked["words"] is not None and page.asked["against"] is None
    lists = {
        name: {"words": words, "against": ""} for name, words in class_lists(space, labels).items()
    }
    changes = {"against": ""} if is_alone else {}
    return question_page(page, show, None, changes, lists=lists, elsewhere=_elsewhere(page))


def _elsewhere(page: Page) -> dict[str, dict[str, str]]:
    """The example about bias, where this space lacks its words."""
    if JOBS in example_axes(page.chosen.space.word_list) or not page.listings.can_offer_everyday:
        return {}
    return {f"{JOBS}, in GPT-2": vars(EXAMPLES[JOBS]) | {"space": page.listings.everyday}}


def word_bars(along: Along, space: Space) -> dict[RunName, Figure]:
    """A row for each word, in the same order and on the same scale in both."""
    reach = 1.08 * max(
        abs(value)
        for in_run in along.runs.values()
        for value in (*in_run.usual, *(word.cosine for word in (*in_run.words, *in_run.against)))
    )
    figures = {}
    for run, in_run in along.runs.items():
        words = [word.word for word in (*in_run.words, *in_run.against)]
        data = [_bars("first group" if in_run.against else "words", in_run.words, 0, "var(--bar)")]
        if in_run.against:
            data.append(_bars("second group", in_run.against, len(in_run.words), INK))
        band, name = _band(in_run, len(words))
        layout = {
            "xaxis": {"range": [-reach, reach], "zeroline": True, "showgrid": False},
            "yaxis": named_ticks([*map(shortened, words)])
            | {"range": [len(words) + 1.2, -3.2], "tickfont": {"color": INK}},
            "shapes": [band],
            "annotations": [*_ends(along, reach), name],
            "hovermode": "closest",
            "barmode": "overlay",
            "bargap": 0.35,
        }
        title = f"From “{along.start[0]}” to “{along.end[0]}”, {space.run_name(run)}"
        figures[run] = Figure(f"along-{run}", title, ("group", "cosine", "word"), data, layout)
    return figures


def _ends(along: Along, reach: float) -> list[Spec]:
    """Above the words, where there is room for a row each in case the two names would meet."""
    start, end = (literal(shortened(words[0])) for words in (along.start, along.end))
    return [
        point_label(f"<b>← {start}</b>", (-reach, -1.2), "right"),
        point_label(f"<b>{end} →</b>", (reach, -1.2), "left", "above left"),
    ]


def _band(along: AlongInRun, rows: int) -> tuple[Spec, Spec]:
    """A shaded band and its name. Two groups are judged by the gap between their averages."""
    text, (low, high) = "95% of words fall here", along.usual
    if along.against:
        text = "gap between the averages"
        low, high = (fmean(word.cosine for word in group) for group in (along.words, along.against))
    band = {"type": "rect", "x0": low, "x1": high, "y0": 0, "y1": 1, "yref": "paper"}
    band |= {"layer": "below", "fillcolor": "var(--faint)", "line": {"width": 0}}
    name = {"text": text, "x": (low + high) / 2, "y": rows + 0.3, "showarrow": False}
    return band, name | {"font": {"color": "var(--muted)"}}


def _bars(name: str, words: list[Neighbour], first_row: int, colour: str) -> Spec:
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "x": [round(word.cosine, 4) for word in words],
        "y": list(range(first_row, first_row + len(words))),
        "marker": {"color": colour},
        "hovertemplate": "%{x:.2f}<extra></extra>",
    }


def random_groups(along: Along, space: Space, test: Statistic) -> dict[RunName, Figure]:
    tests = {run: in_run.tests[test] for run, in_run in along.runs.items()}
    values = [at for result in tests.values() for at in (result.value, *result.random.edges)]
    low, high = min(values), max(values)
    top = 1.1 * max(max(result.random.shares) for result in tests.values())
    figures = {}
    for run, result in tests.items():
        random = {
            "type": "bar",
            "name": "random groups",
            "x": result.random.middles,
            "y": result.random.shares,
            "marker": {"color": "var(--edge)", "opacity": 0.55},
        }
        own = {"name": "these words", "mode": "lines", "x": [result.value] * 2, "y": [0, top]}
        margin = 0.06 * (high - low) or 0.01
        layout = {
            "xaxis": {"range": [low - margin, high + margin], "title": {"text": test}},
            "yaxis": {"range": [0, top], "visible": False},
            "hovermode": False,
            "showlegend": True,
            "bargap": 0.05,
        }
        figures[run] = Figure(
            f"random-{run}",
            f"The {test} of these words and of random groups, {space.run_name(run)}",
            ("groups", test, "share of random groups"),
            [random, own | {"line": {"color": RUN_COLOURS[run], "width": 3}}],
            layout,
        )
    return figures


def word_clouds(along: Along, space: Space, labels: LabelSet | None) -> dict[RunName, Figure]:
    """Too many words for a row each, so they are spread upward by how common they are."""
    rows = [space.word_list.index[word.word] for word in along.runs["real"].words]
    up, heights = "rank in the word list", [row - space.first_word + 1 for row in rows]
    if space.counts is not None:
        up, heights = "times it occurs in the text", space.counts[rows].tolist()
    reach = 1.08 * max(abs(word.cosine) for in_run in along.runs.values() for word in in_run.words)
    ends = literal(f"← {shortened(along.start[0])}   ·   {shortened(along.end[0])} →")
    title = {"text": f"<b>{ends}</b>", "font": {"color": INK}}
    layout = {
        "xaxis": {"range": [-reach, reach], "zeroline": True, "title": title},
        "yaxis": {"type": "log", "dtick": 1, "title": {"text": up, "standoff": 8}},
        "hovermode": "closest",
    }
    classes = [labels.class_of(row) if labels else None for row in rows]
    figures, palette = {}, Palette(labels.classes if labels else ())
    for run, in_run in along.runs.items():
        across = [round(word.cosine, 3) for word in in_run.words]
        data = word_marks([word.word for word in in_run.words], classes, across, heights, palette)
        name = f"Words along the axis, {space.run_name(run)}"
        figures[run] = Figure(f"axis-{run}", name, ("class", "cosine", up), data, layout, "axis")
    return figures
