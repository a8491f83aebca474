"""The parameters of the views' addresses."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ...model.experiment.map_frames import MapAxes
from ...model.experiment.record import RUNS
from ...model.lab.experiments.writing import KEPT_TOKENS
from ...model.lab.files.catalogue import BUILT_IN_MODELS
from ...model.lab.habits import Pattern
from ...model.lab.pair_form import PAIR_FIELDS
from ...model.lab.tokenizing import cutting
from ...model.network.sampling import MOST_DRAWS
from ...model.questions import Parameter
from ...model.results.learning import RATES
from ...model.results.neighbours import Among
from ...model.results.walkthrough import Softness
from ...model.results.writing import USUAL_WORDS
from ...model.storage.library import DEFAULT_EXPERIMENT, SHIPPED

_Places = Annotated[tuple[int, ...], Field(max_length=128)]


def _zoom(text: str) -> str:
    if not re.fullmatch(r"[a-z]+(_-?\d{1,9}(\.\d{1,12})?){4}", text):
        raise ValueError("it needs a chart's name and four edges, as in map_-1_1_-2_2")
    return text


def own_path(address: str) -> str:
    """Refuses any address that a browser could take for another site's."""
    if not address.startswith("/") or address[1:2] in ("/", "\\") or not address.isprintable():
        raise ValueError("it must be a path on this server, such as /probe")
    return address


def _typed(name: str, default: str = "") -> Parameter[str]:
    return Parameter(name, str, default, typed=True)


def _typed_or_example(name: str, *stale_after: str) -> Parameter[str | None]:
    return Parameter(name, str, None, typed=True, stale_after=stale_after)


def _picks_of(kept: Parameter[Any]) -> Parameter[tuple[int, ...]]:
    """The places of a written column's earlier picks. Its latest pick is its last kept word."""
    stale_after = (kept.name, *kept.stale_after)
    return Parameter(f"{kept.name}_picks", tuple[int, ...], (), stale_after=stale_after)


_Zooms = tuple[Annotated[str, AfterValidator(_zoom)], ...]
ZOOM: Parameter[tuple[str, ...]] = Parameter(
    "zoom",
    _Zooms,
    (),
    stale_after=("experiment", "labels", "model", "text", "vectors", "start", "end", "words"),
    travels=lambda values: False,
)
"""As chart_left_right_bottom_top. A real chart and its control have one name, and zoom together."""

# The map
MARKED_WORD = _typed("word")
PROJECTION: Parameter[MapAxes] = Parameter("projection", MapAxes, "pca")
AXIS_ENDS = tuple(_typed_or_example(name, "projection") for name in ("left", "right", "down", "up"))
MAPPED_WORDS = _typed("words")
FRAME: Parameter[int | None] = Parameter(
    "step", int, None, stale_after=("experiment", "projection", "words")
)
HIDDEN_CLASSES: Parameter[tuple[str, ...]] = Parameter(
    "hide", tuple[str, ...], (), stale_after=("experiment", "labels")
)
TOOL: Parameter[str] = Parameter("tool", Literal["move", "lasso", "box"], "move")
REGION: Parameter[str] = Parameter("region", str, "", stale_after=("experiment", "labels", "words"))
"""The rows of the chosen words, as `packing.unpack_rows` reads them."""
MAP_ZOOM: Parameter[tuple[str, ...]] = Parameter(
    "zoom",
    _Zooms,
    (),
    stale_after=(
        "experiment",
        "labels",
        "projection",
        "word",
        "words",
        *(end.name for end in AXIS_ENDS),
    ),
)
"""`map` is both, unless `control` gives the second its own. Without it they follow the word."""

# Words
WORD = _typed_or_example("word")
STEP: Parameter[int | None] = Parameter("step", int, None, stale_after=("experiment",))
AMONG: Parameter[Among] = Parameter("among", Among, "all")
CELL: Parameter[str] = Parameter("cell", str, "", stale_after=("experiment", "labels"))
SECOND_OF_PAIR = _typed("second")
SUM = _typed_or_example("sum")
ANALOGY = tuple(_typed_or_example(name, "sum") for name in ("a", "b", "c"))
"""a is to b as c is to what? Each replaces its word in the sum."""
AXIS_GROUPS = tuple(map(_typed_or_example, ("start", "end", "words", "against")))
OTHER_SPACE: Parameter[str] = Parameter("other", str, "")

# Write
START = _typed_or_example("text")
LENGTH: Parameter[int] = Parameter("words", Annotated[int, Field(ge=1, le=MOST_DRAWS)], USUAL_WORDS)
PLACE: Parameter[int] = Parameter("at", Annotated[int, Field(ge=-1)], 0, stale_after=("text",))
"""Which written word is looked at. -1 is the newest."""
KEPT_WORDS = tuple(
    Parameter[str](run, str, "", stale_after=("experiment", "text", "step")) for run in RUNS
)
REAL_PICKS, SHUFFLED_PICKS = map(_picks_of, KEPT_WORDS)
TOKEN_PICKS = _picks_of(KEPT_TOKENS)
CUT_TEXT = _typed("text", next(iter(cutting.EXAMPLES.values())))

# Attention
SENTENCE = _typed_or_example("text")
POSITION: Parameter[int | None] = Parameter(
    "position", int, None, stale_after=("experiment", "text")
)
SOFTNESS: Parameter[Softness] = Parameter("softness", Softness, "trained")
REAL_WEIGHTS, SHUFFLED_WEIGHTS = (
    Parameter[tuple[float, ...]](
        run, tuple[float, ...], (), stale_after=("experiment", "text", "position", "softness")
    )
    for run in ("real", "shuffled")
)
TARGET = _typed("target")
RATE: Parameter[float] = Parameter("rate", float, RATES[1])
FIRST_WORD, SECOND_WORD = _typed("first"), _typed("second")
HIDDEN_WORDS: Parameter[tuple[int, ...]] = Parameter(
    "hidden", _Places, (), stale_after=("experiment", "text")
)

# Evidence
VECTORS: Parameter[str] = Parameter("vectors", str, "counted")

# The lab
OTHER_MODEL = Parameter("other", str, BUILT_IN_MODELS[2].name)
DRAWING = Parameter("draw", Literal["grid", "lines"], "grid")
HEAD_ORDER = Parameter("sort", Literal[Pattern, "layer"], "layer")
LAYER: Parameter[int | None] = Parameter("layer", int, None, stale_after=("model", "word"))
STOP = Parameter("stop", bool, False, stale_after=("model", *(field.name for field in PAIR_FIELDS)))
POWER: Parameter[int] = Parameter("power", Annotated[int, Field(ge=1, le=23)], 10)
"""The text has 2 to this power tokens."""
PACKED_CONFIG: Parameter[str] = Parameter("pasted", str, "", stale_after=("model",))

# Train
CORPUS: Parameter[str] = Parameter("corpus", str, "novels")
RECIPE: Parameter[str] = Parameter("recipe", Literal["quick", "tuned", "reference"], "quick")
FIRST_EXPERIMENT: Parameter[str] = Parameter("a", str, DEFAULT_EXPERIMENT)
SECOND_EXPERIMENT: Parameter[str] = Parameter("b", str, SHIPPED[1])

# Lessons and the room
SCREEN: Parameter[int] = Parameter("screen", int, 1)
GUESS: Parameter[int | None] = Parameter("guess", int, None, stale_after=("screen",))
STATE: Parameter[str] = Parameter("state", str, "", stale_after=("screen",))
"""What has been changed in a screen's view, as a query string."""
ANSWERS: Parameter[bool] = Parameter("answers", bool, False)
NETWORK: Parameter[int] = Parameter("network", int, 0)
POLL: Parameter[str] = Parameter("poll", str, "")
BACK: Parameter[str] = Parameter("back", Annotated[str, AfterValidator(own_path)], "")
"""Where the class was before the teacher asked a question of their own, without the prefix."""
MOMENT: Parameter[int | None] = Parameter("at", int, None)
"""The inbox is listed as it stood then."""
WRONG_KEY: Parameter[bool] = Parameter("wrong", bool, False)

# Sharing
SHARED: Parameter[str] = Parameter("view", str, "/word")
USE: Parameter[str] = Parameter("as", Literal["screen", "frame"], "frame")
WITHOUT: Parameter[tuple[str, ...]] = Parameter("without", tuple[str, ...], ())
WITH: Parameter[tuple[str, ...]] = Parameter("with", tuple[str, ...], ())
