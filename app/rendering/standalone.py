"""An experiment's figures as one HTML file that needs no server and no network."""

import re

from markupsafe import Markup

from ...model.experiment.record import Experiment
from ...model.results.attention import attend
from ...model.results.maps import word_map
from ...model.results.probe import examine_probe
from ...model.results.summary import summarise
from ...model.text.labels import LabelSet
from ...model.text.user_input import example_sentences
from ..figures.bars import neighbour_bars, probe_bars
from ..figures.curves import summary_measures
from ..figures.heatmaps import attention_heatmaps
from ..figures.maps import run_maps
from ..figures.style import Palette
from .assets import FILES, STYLESHEETS
from .templating import templates

# A file has no address to import from, so it carries these as one module.
_CHART_MODULES = ("dom.js", "chart-look.js", "chart-saving.js", "charts.js")
_IMPORT = re.compile(r"^import [^;]*;", re.MULTILINE)


def figures_file(experiment: Experiment, labels: LabelSet | None) -> dict[str, bytes]:
    summary, palette = summarise(experiment, labels), Palette(labels.classes if labels else ())
    final = word_map(experiment, labels, step=experiment.recipe.steps)
    space = experiment.space()
    pairs = {"The map": run_maps(final, palette)}
    if summary.labels:
        pairs["Neighbours, by class"] = neighbour_bars(summary.labels, palette, space)
        pairs["Probe, by class"] = probe_bars(examine_probe(space, labels), palette, space)
    example = example_sentences(experiment.corpus)[0]
    pairs["Attention"] = attention_heatmaps(attend(experiment, labels, example))
    text = templates.get_template("pages/standalone.html").render(
        summary=summary,
        palette=palette,
        pairs=pairs,
        measures=summary_measures(summary),
        styles=_inline(*STYLESHEETS),
        plotly=_inline("plotly.min.js"),
        charts=Markup(_IMPORT.sub("", _inline(*_CHART_MODULES))),
    )
    return {"figures.html": text.encode()}


def _inline(*names: str) -> Markup:
    text = "\n".join(FILES[name].read_text(encoding="utf-8") for name in names)
    return Markup(text.replace("</script", "<\\/script"))
