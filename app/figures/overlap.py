"""How many neighbours words keep, from space to space and from seed to seed."""

from ...model.results.two_spaces import Overlap, TwoSpaces
from .figure import Figure, Spec, literal, shortened
from .style import INK


def overlap_figure(found: TwoSpaces) -> Figure:
    def line(name: str, overlap: Overlap, colour: str, dash: str, symbol: str) -> Spec:
        return {
            "name": literal(name),
            "x": list(range(len(overlap.shares))),
            "y": overlap.shares,
            "mode": "lines+markers",
            "line": {"color": colour, "dash": dash, "width": 2.5},
            "marker": {"symbol": symbol, "size": 7},
        }

    looks = (("6px,3px", "x"), ("2px,3px", "square-open"))
    data = [line("the two spaces", found.between, INK, "solid", "circle")]
    data += [
        line(f"two seeds of {shortened(seeds.spaces[0])}", seeds, "var(--control)", *look)
        for seeds, look in zip(found.two_seeds, looks, strict=False)
    ]
    layout = {
        "xaxis": {"dtick": 1, "showgrid": False, "title": {"text": "neighbours kept, of 10"}},
        "yaxis": {"rangemode": "tozero", "tickformat": ".0%", "title": {"text": "of the words"}},
        "showlegend": True,
    }
    first, second = found.between.spaces
    title = f"Neighbours that {found.compared:,} words keep from “{first}” to “{second}”"
    return Figure("overlap", title, ("between", "neighbours kept", "share of words"), data, layout)
