"""Figures as one HTML file that needs no server and no network."""

import re
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from ...model.experiment.record import Experiment
from ...model.results.attention import attend
from ...model.results.map_layout import lay_out
from ...model.results.probe import examine_probe
from ...model.results.summary import summarise
from ...model.text.labels import LabelSet
from ...model.text.user_input import example_sentences
from ..figures.bars import neighbour_bars, probe_bars
from ..figures.curves import summary_measures
from ..figures.heatmaps import attention_heatmaps
from ..figures.style import Palette
from ..figures.word_maps import word_maps
from .assets import FILES, STYLESHEETS
from .templating import templates

_CHART_MODULES = ("dom.js", "chart-look.js", "chart-saving.js", "charts.js")
_MAP_MODULES = (
    *(f"map-{it}.js" for it in ("views", "labels", "region", "scene", "paint", "picture")),
    *(f"map-{it}.js" for it in ("gestures", "pane", "pair")),
)
"""Each after those that it imports."""
_IMPORT = re.compile(r"^import [^;]*;", re.MULTILINE)
_EXPORT = re.compile(r"^export (?=\w+ (\w+))", re.MULTILINE)


def figures_file(experiment: Experiment, labels: LabelSet | None) -> dict[str, bytes]:
    summary, palette = summarise(experiment, labels), Palette(labels.classes if labels else ())
    space = experiment.space()
    pairs = {}
    if summary.labels:
        pairs["Neighbours, by class"] = neighbour_bars(summary.labels, palette, space)
        pairs["Probe, by class"] = probe_bars(examine_probe(space, labels), palette, space)
    example = example_sentences(experiment.corpus)[0]
    pairs["Attention"] = attention_heatmaps(attend(experiment, labels, example))
    text = one_file(
        "pages/saved/figures.html",
        _MAP_MODULES,
        summary=summary,
        palette=palette,
        maps=word_maps(lay_out(experiment, labels), labels),
        pairs=pairs,
        measures=summary_measures(summary),
    )
    return {"figures.html": text.encode()}


def one_file(template: str, modules: Sequence[str], **context: Any) -> str:
    """It carries the styles, the charts' scripts, and those `modules`."""
    return templates.get_template(template).render(
        context,
        styles=_inline(*STYLESHEETS),
        plotly=_inline("plotly.min.js"),
        scripts=Markup("\n".join(map(_enclosed, (*_CHART_MODULES, *modules)))),
    )


def _enclosed(module: str) -> str:
    """A file has no address to import from, so each module becomes a function that is run once."""
    source = _IMPORT.sub("", _inline(module))
    names = ", ".join(_EXPORT.findall(source))
    return f"const {{ {names} }} = (() => {{ {_EXPORT.sub('', source)} return {{ {names} }}; }})();"


def _inline(*names: str) -> Markup:
    text = "\n".join(FILES[name].read_text(encoding="utf-8") for name in names)
    return Markup(text.replace("</script", "<\\/script"))
