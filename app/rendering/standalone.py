"""Figures as one HTML file that needs no server and no network."""

import re
from collections.abc import Iterable
from graphlib import TopologicalSorter
from typing import Any

from markupsafe import Markup

from ...model.experiment.record import Experiment
from ...model.results.attention import attend
from ...model.results.maps import TrainingMapper
from ...model.results.probe import examine_probe
from ...model.results.summary import summarise
from ...model.text.labels import LabelSet
from ...model.text.user_input import example_sentences
from ..figures.bars import neighbour_bars, probe_bars
from ..figures.curves import summary_measures
from ..figures.heatmaps import attention_heatmaps
from ..figures.style import Palette
from ..figures.word_maps import word_maps
from .assets import STYLES, content_of
from .templating import templates

_IMPORT = re.compile(r'^import \{\s*(?:\w+,\s*)*\w*\s*\} from "\./(.+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?\w+ (\w+))", re.MULTILINE)
_EITHER = re.compile(r"^(import|export) .*", re.MULTILINE)


def figures_file(experiment: Experiment, labels: LabelSet | None) -> str:
    summary, palette = summarise(experiment, labels), Palette(labels.classes if labels else ())
    space = experiment.space()
    pairs = {}
    if summary.labels:
        pairs["Neighbours, by class"] = neighbour_bars(summary.labels, palette, space)
        pairs["Probe, by class"] = probe_bars(examine_probe(space, labels), palette, space)
    example = example_sentences(experiment.corpus)[0]
    pairs["Attention"] = attention_heatmaps(attend(experiment, labels, example))
    return one_file(
        "pages/saved/figures.html",
        "map-pair.js",
        summary=summary,
        palette=palette,
        maps=word_maps(TrainingMapper(experiment, labels).usual()),
        pairs=pairs,
        measures=summary_measures(summary),
    )


def one_file(template: str, module: str, **context: Any) -> str:
    """It carries the styles, the charts' scripts, and that `module` with all that it imports."""
    return templates.get_template(template).render(
        context,
        styles=_inline(STYLES),
        plotly=_inline("plotly.min.js"),
        plotly_notices=_inline("plotly-notices.txt"),
        scripts=Markup("\n".join(map(_enclosed, _with_their_imports("charts.js", module)))),
    )


def _with_their_imports(*modules: str) -> Iterable[str]:
    """The modules and all that they import, each listed after its own imports."""
    imports: dict[str, list[str]] = {}
    unread = list(modules)
    while unread:
        module = unread.pop()
        imports[module] = _IMPORT.findall(_inline(module))
        unread += [name for name in imports[module] if name not in imports]
    return TopologicalSorter(imports).static_order()


def _enclosed(module: str) -> str:
    """A file has no address to import from, so each module becomes a function that is run once."""
    source = _IMPORT.sub("", _inline(module))
    names = ", ".join(_EXPORT.findall(source))
    source = _EXPORT.sub("", source)
    assert not (left := _EITHER.search(source)), f"{module} cannot be saved, with: {left[0]}"
    return f"const {{ {names} }} = (() => {{ {source} return {{ {names} }}; }})();"


def _inline(name: str) -> Markup:
    return Markup(content_of(name).decode().replace("</script", "<\\/script"))
