"""A vector as a strip of bars, up for positive and down for negative. Too small for Plotly."""

from collections.abc import Sequence

from markupsafe import Markup

from ...model.results.numbers import fixed

HEIGHT = 50


def strip(vector: Sequence[float], largest: float, name: str) -> Markup:
    bars = "".join(f"M{at} 0V{round(-HEIGHT * value / largest)}" for at, value in enumerate(vector))
    start = ", ".join(map(fixed, vector[:3]))
    return Markup(
        '<svg class="strip" role="img" viewBox="-0.5 {top} {width} {height}" '
        'preserveAspectRatio="none"><title>{name}: {start}, …</title><path d="{bars}"/></svg>'
    ).format(top=-HEIGHT, width=len(vector), height=2 * HEIGHT, name=name, start=start, bars=bars)
