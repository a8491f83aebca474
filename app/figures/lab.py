"""The lab's charts."""

from ...model.lab.anatomy.results import Anatomy
from ...model.lab.experiments.distance import DistanceResult
from ...model.lab.experiments.order import OrderResult
from ...model.results.numbers import rough
from .figure import Figure, Spec, literal, named_ticks
from .style import ACCENT, INK, MUTED


def order_figures(result: OrderResult) -> dict[str, Figure]:
    """Each gap as a share of its output's size, on a log scale, so that rounding noise shows."""

    def figure(side: str, title: str) -> Figure:
        def line(name: str, part: str, style: Spec) -> Spec:
            shares = [
                getattr(getattr(it, f"{part}_gap"), side)
                / max(getattr(getattr(it, f"{part}_scale"), side), 1e-30)
                for it in result.layers
            ]
            layers = [it.layer for it in result.layers]
            y = [max(share, 1e-8) for share in shares]
            return {"name": name, "x": layers, "y": y, "mode": "lines+markers"} | style

        data = [
            line(
                "attention step",
                "attention",
                {"line": {"color": INK, "width": 2.5}, "marker": {"size": 8}},
            ),
            line(
                "whole layer",
                "block",
                {
                    "line": {"color": ACCENT, "width": 1.5, "dash": "dot"},
                    "marker": {"size": 5, "symbol": "square"},
                },
            ),
        ]
        ticks = {"tickvals": [1e-7, 1e-4, 1e-2, 1], "ticktext": ["rounding", "0.01%", "1%", "100%"]}
        layout = {
            "xaxis": {"title": {"text": "layer"}, "showgrid": False},
            "yaxis": ticks | {"type": "log", "range": [-8.3, 0.9], "hoverformat": ".2~%"},
            "showlegend": True,
        }
        return Figure(f"order-{side}", title, ("output", "layer", "change"), data, layout)

    return {
        side: figure(side, f"How much shuffling changes each layer, {side.replace('_', ' ')}")
        for side in ("with_positions", "without_positions")
    }


def distance_figures(result: DistanceResult) -> dict[str, Figure]:
    places = list(range(len(result.points)))
    x = named_ticks([f"{words:,}" for words in result.planned]) | {
        "range": [-0.3, len(result.planned) - 0.7],
        "title": {"text": "words in between"},
    }
    y = {"zeroline": True, "zerolinewidth": 2, "rangemode": "tozero", "hoverformat": ".2f"}

    def line(name: str, values: list[float], colour: str, symbol: str = "circle") -> Spec:
        style = {"line": {"color": colour, "width": 2.5}, "marker": {"size": 9, "symbol": symbol}}
        return {"name": literal(name), "x": places, "y": values, "mode": "lines+markers"} | style

    sides = zip(result.pair.candidates, (INK, ACCENT), ("circle", "square"), strict=True)
    contrasts = [
        line(f"should say “{answer}”", [it.contrasts[side] for it in result.points], colour, symbol)
        for side, (answer, colour, symbol) in enumerate(sides)
    ]
    swing = line("swing", [it.swing for it in result.points], INK)
    columns, layout = (
        ("series", "words in between", "nats"),
        {"xaxis": x, "yaxis": y, "showlegend": True},
    )
    return {
        "swing": Figure("swing", "The swing at each distance", columns, [swing], layout),
        "contrasts": Figure(
            "contrasts", "Both contrasts at each distance", columns, contrasts, layout
        ),
    }


def parameter_bars(anatomy: Anatomy) -> Figure | None:
    counts = {"attention": anatomy.attention, "feed-forward": anatomy.feed_forward}
    if anatomy.feed_forward_active != anatomy.feed_forward:
        counts["feed-forward, for one token"] = anatomy.feed_forward_active
    known = {
        name: count
        for name, count in (counts | {"word embeddings": anatomy.embedding}).items()
        if count
    }
    if not known:
        return None
    places = list(range(len(known)))
    trace = {
        "type": "bar",
        "orientation": "h",
        "name": "parameters",
        "x": [float(count) for count in known.values()],
        "y": places,
        "width": 0.36,
        "offset": 0,
        "marker": {"color": ["var(--bar)" if name == "attention" else MUTED for name in known]},
        "hoverinfo": "skip",
    }
    # Above each bar, not beside it, where on a phone they would leave it no room.
    captions = [
        {"text": text, "x": x, "xref": "paper", "xanchor": side, "y": place, "yanchor": "bottom"}
        for place, (name, count) in enumerate(known.items())
        for text, x, side in (
            (name, 0, "left"),
            (f"{count:,}" if count < 10**10 else rough(count), 1, "right"),
        )
    ]
    layout = {
        "xaxis": {"range": [0, float(max(known.values()))], "visible": False},
        "yaxis": named_ticks(list(known)) | {"range": [len(known) - 0.5, -0.5], "visible": False},
        "annotations": captions,
    }
    return Figure("parameters", "Parameters, by part", ("series", "count", "part"), [trace], layout)
