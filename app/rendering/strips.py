"""A vector as a strip of bars, up for positive and down for negative. Too small for Plotly."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup, escape

from ...model.results.numbers import fixed

HEIGHT = 50
# A page has thousands of bars. Each steps right, goes to its height, and comes back.
_BARS = np.array([f"m1 0V{end}V0" for end in range(HEIGHT, -HEIGHT - 1, -1)], dtype=object)


def strip_cell(vector: Sequence[float], largest: float, name: str) -> Markup:
    heights = np.multiply(vector, HEIGHT / largest) + (HEIGHT + 0.5)
    bars = "".join(_BARS.take(heights.astype(int), mode="clip").tolist())
    return Markup(
        f'<td><svg class="strip" role="img" '
        f'viewBox="0.5 {-HEIGHT} {len(vector)} {2 * HEIGHT}" '
        f'preserveAspectRatio="none"><title>{escape(name)}: {", ".join(map(fixed, vector[:3]))}, …'
        f'</title><path d="{bars}"/></svg></td>'
    )
