"""Puts the stages together, level for a wide screen or upright for a phone."""

from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from ....model.lab.transformer.journey import Journey
from ....model.lab.transformer.stages import STAGES, Stage, journey_finding, stages_of
from ..figure import as_attribute
from ..svg import tag
from .blocks import draw_blocks
from .canvas import Canvas
from .drawing import ACROSS, NAME_HEIGHT, Drawing, Link
from .ends import draw_embeddings, draw_output, draw_tokens


@dataclass(frozen=True)
class Diagram:
    journey: Journey
    title: str
    lit: Stage | None = None
    link: Link | None = None
    earlier: Journey | None = None
    """With this, the labels say how the weights and probabilities have changed since then."""

    @property
    def is_half(self) -> bool:
        return not self.journey.shape.units

    @property
    def rows(self) -> Markup:
        """Its numbers, as the attribute from which a script makes its table and its CSV file."""
        return as_attribute(list(_rows(self.journey)))

    def svg(self, is_upright: bool) -> Markup:
        drawing = Drawing(Canvas(is_upright), self.journey, self.lit, self.link, self.earlier)
        return Markup(_svg(drawing, self.title))


def _svg(drawing: Drawing, title: str) -> str:
    for draw in (draw_tokens, draw_embeddings, draw_blocks, draw_output):
        draw(drawing)
    canvas, lit, stages = drawing.canvas, drawing.lit, stages_of(drawing.shape)
    stops = [(along, drawing.road_at, drawing.width(length)) for along, length in drawing.road]
    road = canvas.ribbon("stream road", *stops) + drawing.pulse(stops[0][:2], stops[-1][:2])

    def look(stage: Stage) -> str:
        if lit is None or lit not in stages:
            return "part"
        is_ahead = stage in stages[stages.index(lit) + 1 :]
        return "part lit" if stage == lit else "part dim ahead" if is_ahead else "part dim"

    # A screen reader hears each stage's name, and then what happens there.
    marks = [*drawing.under]
    for stage in stages:
        said = journey_finding(drawing.journey, stage)
        part = tag("g", look(stage), "".join(drawing.marks[stage]), role="img", aria_label=said)
        marks += [_name(drawing, stage, stage == lit) if stage in drawing.names else "", part]
    is_reached = lit not in ("tokens", "embeddings")
    road_look = look("blocks").removesuffix(" ahead") if is_reached else look("output")
    marks.append(tag("g", road_look, road + "".join(drawing.over), aria_hidden="true"))
    marks.append(tag("g", "picks needs-server", "".join(drawing.picks), aria_hidden="true"))

    if canvas.is_upright:
        kind, box = "upright", f"-5 0 {ACROSS + 10} {drawing.along:.0f}"
    else:
        kind, box = "level", f"0 {-NAME_HEIGHT} {drawing.along:.0f} {ACROSS + NAME_HEIGHT}"
    return tag(
        "svg", f"diagram {kind}", "".join(marks), viewBox=box, role="group", aria_label=title
    )


def _name(drawing: Drawing, stage: Stage, is_lit: bool) -> str:
    name = "RMS norm" if stage == "norm" and drawing.shape.norm == "RMS norm" else STAGES[stage]
    width = 7.2 * len(name) + 16
    x, y = drawing.names[stage], -NAME_HEIGHT / 2
    if drawing.canvas.is_upright:
        is_right = stage in ("norm", "attention", "blocks") and drawing.shape.units
        x, y = ACROSS - 3 - width / 2 if is_right else width / 2 + 3, drawing.names[stage]
    content = tag("rect", x=x - width / 2, y=y - 12, width=width, height=24, rx=12)
    content += tag("text", content=name, x=x, y=y, text_anchor="middle")
    kind = "stage-name current" if is_lit else "stage-name"
    if drawing.link is None:
        return tag("g", kind, content)
    current = ' aria-current="true"' * is_lit
    return f'<a class="{kind}" {drawing.link(stage=stage)}{current}>{content}</a>'


def _rows(journey: Journey) -> Iterator[tuple[str, str, float | str]]:
    yield "figure", "of", "value"
    for token, weight in zip(journey.tokens, journey.weights, strict=False):
        yield "attention weight", token, round(weight, 4)
    yield "length of the stream", "at the start", round(journey.stream[0], 4)
    for (part, added), after in zip(journey.added.items(), journey.stream[1:], strict=True):
        yield "length added", part, round(added, 4)
        yield "length of the stream", f"after {part}", round(after, 4)
    for guess in journey.next.guesses:
        yield "probability", guess.text, round(guess.probability, 6)
