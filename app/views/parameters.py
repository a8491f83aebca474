"""The parameters that belong to a view, and not to a question: they change only what is shown."""

import re
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ...model.experiment.record import RunName
from ...model.lab.chat.prompts import USUAL_INSTRUCTION
from ...model.lab.experiments.ask import Template
from ...model.lab.experiments.writing import KEPT_TOKENS
from ...model.lab.files.catalogue import BUILT_IN_MODELS
from ...model.lab.habits import Pattern
from ...model.lab.pair_form import PAIR_FIELDS
from ...model.network.sampling import LARGEST_SEED
from ...model.questions import Parameter, typed
from ...model.results.map_layout import ENDS
from ...model.results.writing import picks_of
from ...model.storage.library import DEFAULT_EXPERIMENT, SHIPPED


def _zoom(text: str) -> str:
    if not re.fullmatch(r"[a-z]+(_-?\d{1,9}(\.\d{1,12})?){4}", text):
        raise ValueError("it needs a chart's name and four edges, as in map_-1_1_-2_2")
    return text


def own_path(address: str) -> str:
    """Refuses any address that a browser could take for another site's."""
    if not address.startswith("/") or address[1:2] in ("/", "\\") or not address.isprintable():
        raise ValueError("it must be a path on this server, such as /probe")
    return address


_Zooms = tuple[Annotated[str, AfterValidator(_zoom)], ...]
ZOOM: Parameter[tuple[str, ...]] = Parameter(
    "zoom",
    _Zooms,
    (),
    stale_after=("experiment", "labels", "model", "text", "vectors", "start", "end", "words"),
    travels=lambda values: False,
)
"""As chart_left_right_bottom_top. A real chart and its control have one name, and zoom together."""

RUN = Parameter("run", RunName, "real")
"""Which of the two runs a phone shows."""

# The map
MARKED_WORD = typed("word", "")
FRAME: Parameter[int | None] = Parameter(
    "step", int, None, stale_after=("experiment", "projection", "words")
)
HIDDEN_CLASSES: Parameter[tuple[str, ...]] = Parameter(
    "hide", tuple[str, ...], (), stale_after=("experiment", "labels")
)
TOOL = Parameter("tool", Literal["move", "lasso", "box"], "move")
REGION = Parameter("region", str, "", stale_after=("experiment", "labels", "words"))
"""The rows of the chosen words, as `packing.unpack_rows` reads them."""
MAP_ZOOM = Parameter(
    "zoom", _Zooms, (), stale_after=("experiment", "labels", "projection", "word", "words", *ENDS)
)
"""`map` is both, unless `control` gives the second its own. Without it they follow the word."""

# Words
CELL = Parameter("cell", str, "", stale_after=("experiment", "labels"))
SECOND_OF_PAIR = typed("second", "")

# Sentences
OTHER_SENTENCE: Parameter[int | None] = Parameter(
    "other", int, None, stale_after=("sentences", "anchor")
)
"""The sentence whose words are left out in turn, along with the anchor's."""
ADDED = typed("added", "")
"""New sentences for the map, one on each line."""
COLOUR = Parameter("colour", str, "", stale_after=("set",))
GROUP = Parameter("group", str, "", stale_after=("set", "colour", "region", "text", "added"))
"""A label whose texts are chosen."""
TEXT_REGION = replace(REGION, stale_after=("set", "group", "text", "added"))
ROW: Parameter[int | None] = Parameter(
    "row", int, None, stale_after=("set", "text", "added", "group", "region")
)
"""The text that was tapped."""
TEXT_ZOOM = replace(MAP_ZOOM, stale_after=("set", "text", "added", "group"))

# Write
PLACE = Parameter("at", Annotated[int, Field(ge=-1)], 0, stale_after=("text",))
"""Which written word is looked at. -1 is the newest."""
TOKEN_PICKS = picks_of(KEPT_TOKENS)
READ_TOKEN: Parameter[int | None] = Parameter(
    "at", int, None, stale_after=("experiment", "model", "text", "other")
)
"""Which token's guesses Surprise shows. It counts through the first card, and then the second."""
OPENED_TOKEN: Parameter[int | None] = Parameter("token", int, None, stale_after=("text",))
"""The token whose word is merged step by step."""
MERGES_DONE: Parameter[int | None] = Parameter("stage", int, None, stale_after=("text", "token"))
"""Without it, all of them."""
OTHER_TOKENIZERS = Parameter("models", bool, False)

# Ask
DISCOVERY = Parameter("discovery", Annotated[int, Field(ge=1, le=3)], 1)
ASKED = typed("question", None)
_NEW_QUESTION = ("discovery", "question")
REPLY_TEMPERATURE = Parameter("temperature", float, 0.0, stale_after=_NEW_QUESTION)
REPLY_SEED = Parameter(
    "seed", Annotated[int, Field(ge=0, le=LARGEST_SEED)], 0, stale_after=_NEW_QUESTION
)
SHOWS_FED = Parameter("fed", bool, False, stale_after=("discovery",))
TEMPLATE: Parameter[Template] = Parameter("template", Template, "chat", stale_after=("discovery",))
INSTRUCTION = typed("instruction", USUAL_INSTRUCTION)
EDITING = Parameter("editing", bool, False, stale_after=("discovery",))
PASSAGE = typed("passage", None, "", "set")
FALSE_PASSAGE = typed("false_passage", None)
HIDDEN_WORDS: Parameter[tuple[int, ...]] = Parameter(
    "hidden", tuple[int, ...], (), stale_after=(*_NEW_QUESTION, "passage", "set", "size")
)
SCORE = Parameter("score", str, "", stale_after=("discovery",))
"""The cell of the scoreboard whose replies are listed."""

# Attention
WalkStage = Literal["embed", "scores", "mix", "add", "predict", "play"]
WALK_STAGE: Parameter[WalkStage | None] = Parameter("stage", WalkStage, None)
"""Without it the page opens on the first, or on the last if its controls have been used."""

# Evidence
VECTORS = Parameter("vectors", str, "counted")

# The lab
SUMS = Parameter("sums", bool, False)
OTHER_MODEL = Parameter("other", str, BUILT_IN_MODELS[2].name)
DRAWING = Parameter("draw", Literal["grid", "lines"], "grid")
HEAD_ORDER = Parameter("sort", Literal[Pattern, "layer"], "layer")
LAYER: Parameter[int | None] = Parameter("layer", int, None, stale_after=("model", "word"))
STOP = Parameter("stop", bool, False, stale_after=("model", *(field.name for field in PAIR_FIELDS)))
STOP_GROWING = Parameter("stop", bool, False, stale_after=("seed",))
POWER = Parameter("power", Annotated[int, Field(ge=1, le=23)], 10)
"""The text has 2 to this power tokens."""
PACKED_CONFIG = Parameter("pasted", str, "", stale_after=("model",))

# Train
CORPUS = Parameter("corpus", str, "novels")
RECIPE = Parameter("recipe", Literal["quick", "tuned", "reference"], "quick")
FIRST_EXPERIMENT = Parameter("a", str, DEFAULT_EXPERIMENT)
SECOND_EXPERIMENT = Parameter("b", str, SHIPPED[1])

# Lessons and the room
SCREEN = Parameter("screen", int, 1)
GUESS: Parameter[int | None] = Parameter("guess", int, None, stale_after=("screen",))
OWN_SENTENCE = typed("text", "")
"""What a learner has typed, for a lesson that takes one sentence through all its screens."""
STATE = Parameter("state", str, "", stale_after=("screen", "text"))
"""What has been changed in a screen's view, as a query string."""
ANSWERS = Parameter("answers", bool, False)
NETWORK = Parameter("network", int, 0)
POLL = Parameter("poll", str, "")
BACK = Parameter("back", Annotated[str, AfterValidator(own_path)], "")
"""Where the class was before the teacher asked a question of their own, without the prefix."""
MOMENT: Parameter[int | None] = Parameter("at", int, None)
"""The inbox is listed as it stood then."""
WRONG_KEY = Parameter("wrong", bool, False)

# Sharing
SHARED = Parameter("view", str, "/word")
USE = Parameter("as", Literal["screen", "frame"], "frame")
WITHOUT: Parameter[tuple[str, ...]] = Parameter("without", tuple[str, ...], ())
WITH: Parameter[tuple[str, ...]] = Parameter("with", tuple[str, ...], ())
