"""Words as marks in a small scatter chart. The map itself is in word_maps.py."""

from collections import defaultdict
from collections.abc import Sequence

from ...model.text.labels import class_name
from .figure import Spec, literal
from .style import Palette


def word_marks(
    words: Sequence[str],
    classes: Sequence[str | None],
    x: Sequence[float],
    y: Sequence[float],
    palette: Palette,
) -> list[Spec]:
    """One trace for each class."""
    places = defaultdict(list)
    for place, label in enumerate(classes):
        places[label].append(place)
    size = 5.5 if len(words) > 400 else 9
    return [
        {
            "name": literal(class_name(label or "word")),
            "mode": "markers",
            "x": [x[place] for place in members],
            "y": [y[place] for place in members],
            "text": [literal(words[place]) for place in members],
            "hovertemplate": "<b>%{text}</b> · %{fullData.name}<extra></extra>",
            "marker": {
                "color": palette(label).colour,
                "symbol": palette(label).shape,
                "size": size + (1.5 if palette(label).shape.startswith("triangle") else 0),
                "opacity": 0.8,
            },
        }
        # The largest class goes underneath, so that it hides none of the others.
        for label, members in sorted(places.items(), key=lambda item: -len(item[1]))
    ]
