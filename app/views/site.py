"""The sections, and the views in each. Their order here is their order in the menu."""

from typing import Any

from ...model.lab.experiments import questions_of
from ...model.lab.experiments.writing import KEPT_TOKENS, SEED, TEMPERATURE, WRITING
from ...model.lab.questions import MODEL
from ...model.questions import Parameter
from . import parameters as p
from .declaration import Section, View

VIEWS: list[View] = []


def _view(path: str, name: str, template: str, section: Section | None, **more: Any) -> View:
    VIEWS.append(View(path, name, f"pages/{template}.html", section, **more))
    return VIEWS[-1]


def _private(path: str, name: str, template: str, section: Section | None, **more: Any) -> View:
    usual = {"place": "private", "in_lessons": False, "has_tab": False, "only_reads": False}
    return _view(path, name, template, section, **usual | more)


_MAP = Section("Map", "Where do the words lie?", picks_experiment=True)
MAP = _view(
    "/",
    "Map",
    "map",
    _MAP,
    parameters=(
        *(p.MARKED_WORD, p.PROJECTION, p.FRAME, p.HIDDEN_CLASSES, p.MAP_ZOOM),
        *(*p.AXIS_ENDS, p.MAPPED_WORDS, p.TOOL, p.REGION),
    ),
    parts=("maps", "measures", "classes"),
    takes_spaces=True,
    shares_step=True,
    width="wide",
)

_WORDS = Section("Words", "What is this word like?", picks_experiment=True)
NEIGHBOURS = _view(
    "/word",
    "Neighbours",
    "word",
    _WORDS,
    parameters=(p.WORD, p.STEP, p.AMONG, p.SECOND_OF_PAIR),
    parts=("neighbours", "probe", "next", "lines", "similarity"),
    takes_spaces=True,
    shares_step=True,
)
PROBE = _view(
    "/probe",
    "Probe",
    "probe",
    _WORDS,
    parameters=(p.CELL,),
    parts=("accuracy", "confusion", "mixed", "mistakes"),
    takes_spaces=True,
)
ARITHMETIC = _view(
    "/arithmetic",
    "Arithmetic",
    "arithmetic",
    _WORDS,
    parameters=(p.SUM, *p.ANALOGY),
    parts=("form", "arrows", "controls"),
    takes_spaces=True,
)
AXIS = _view(
    "/axis", "Axis", "axis", _WORDS, parameters=(*p.AXIS_GROUPS, p.ZOOM), takes_spaces=True
)
TWO_SPACES = _view(
    "/two-spaces",
    "Two spaces",
    "two_spaces",
    _WORDS,
    parameters=(p.WORD, p.OTHER_SPACE),
    parts=("form", "neighbours", "average", "moved"),
    takes_spaces=True,
)

_WRITE = Section("Write", "How does it write?", picks_experiment=True)
WRITE = _view(
    "/write",
    "Word by word",
    "write/write",
    _WRITE,
    parameters=(
        *(p.START, p.LENGTH, TEMPERATURE, SEED, p.STEP, p.PLACE, *p.KEPT_WORDS),
        *(WRITING.model, KEPT_TOKENS, p.REAL_PICKS, p.SHUFFLED_PICKS, p.TOKEN_PICKS),
    ),
    parts=("form", "controls", "odds", "lab"),
    width="wide",
)
TOKENS = _view(
    "/write/tokens",
    "Tokens",
    "write/tokens",
    _WRITE,
    parameters=(p.CUT_TEXT,),
    parts=("form", "shuffled", "languages"),
)

_ATTENTION = Section("Attention", "What does it look at?", picks_experiment=True)
HEATMAPS = _view(
    "/attention",
    "Heatmaps",
    "attention",
    _ATTENTION,
    parameters=(p.SENTENCE, p.POSITION, p.STEP, p.ZOOM),
    parts=("form", "model", "sentence", "heatmaps", "next", "probe"),
)
STEPS = _view(
    "/attention/steps",
    "Step by step",
    "steps",
    _ATTENTION,
    parameters=(p.SENTENCE, p.POSITION, p.SOFTNESS, p.REAL_WEIGHTS, p.SHUFFLED_WEIGHTS),
    parts=(
        *("form", "picker", "embed", "scores", "arrows", "mix", "add", "predict"),
        *("softness", "play"),
    ),
)
LEARN = _view(
    "/attention/learn",
    "Learn",
    "learn",
    _ATTENTION,
    parameters=(p.SENTENCE, p.POSITION, p.TARGET, p.RATE, p.STEP),
    parts=("form", "target", "picker", "rate", "model"),
)
HIDE = _view(
    "/attention/hide",
    "Hide",
    "hide",
    _ATTENTION,
    parameters=(p.SENTENCE, p.FIRST_WORD, p.SECOND_WORD, p.HIDDEN_WORDS),
    parts=("form",),
)

_EVIDENCE = Section("Evidence", "Should I believe it?", picks_experiment=True)
EVIDENCE = _view("/evidence", "All doubts", "evidence/all", _EVIDENCE)


def _doubt(name: str, **more: Any) -> View:
    return _view(f"/evidence/{name}", name.capitalize(), f"evidence/{name}", _EVIDENCE, **more)


DOUBTS = (
    _doubt("cheats", parameters=(p.ZOOM,), parts=("noise", "designed", "sixty", "own")),
    *map(_doubt, ("luck", "frequency", "size", "order")),
    _doubt("counting", parameters=(p.VECTORS, p.ZOOM)),
    _doubt("directions"),
)

_LAB = Section("Lab", "What goes on in a real model?")


def _lab(experiment: str, name: str, *own: Parameter[Any], path: str = "", **more: Any) -> View:
    """The view of one of `model/lab/experiments/`, whose name its path and template have too."""
    questions = tuple(
        question for question in questions_of(experiment) if "GET" in question.methods
    )
    asked = (part for question in questions for part in (question.model, *question.parameters))
    more["parts"] = ("form", *more.get("parts", ()))
    return _view(
        path or f"/lab/{experiment.replace('_', '-')}",
        name,
        f"lab/{experiment}",
        _LAB,
        questions=questions,
        parameters=(*dict.fromkeys(asked), *own),
        **more,
    )


HEADS = _lab(
    "heads",
    "Heads",
    p.DRAWING,
    p.HEAD_ORDER,
    p.ZOOM,
    path="/lab",
    parts=("ranks",),
    subtab="Where they look",
)
COPYING = _lab("copying", "Find the copying heads", parts=("scores", "proof"), under=HEADS)
LAYERS = _lab("layers", "Layers", parts=("guesses", "rank"), subtab="The answer forms")
MEANINGS = _lab("meanings", "Two meanings", p.LAYER, parts=("sentences",), under=LAYERS)
FILL = _lab("fill", "Fill the blank", under=LAYERS)
PAIRS = _lab(
    "pairs",
    "Pairs",
    p.OTHER_MODEL,
    parts=("pair", "before", "scoreboard"),
    subtab="One word decides",
)
DISTANCE = _lab("distance", "Distance", p.STOP, under=PAIRS)
EFFECTS = _lab("effects", "Effects", parts=("bars", "hiding"), subtab="Hide tokens")
SWITCH_OFF = _lab(
    "switch_off",
    "Switch heads off",
    parts=("grids", "next", "agreement"),
    under=EFFECTS,
    width="wide",
)
ORDER = _lab("order", "Order")
ANATOMY = _view(
    "/lab/anatomy",
    "Anatomy",
    "lab/anatomy",
    _LAB,
    parameters=(MODEL, p.POWER, p.PACKED_CONFIG),
    parts=("form",),
)

_TRAIN = Section("Train", "Can I use my own?")
TRAIN = _view(
    "/train",
    "Train",
    "train",
    _TRAIN,
    parameters=(p.CORPUS, p.RECIPE),
    only_reads=False,
    width="wide",
)
IMPORT = _private("/import", "Import", "import", _TRAIN, has_tab=True)
EXPERIMENTS = _private(
    "/experiments", "Your experiments and spaces", "experiments", _TRAIN, has_tab=True
)
VERSUS = _view(
    "/versus",
    "Side by side",
    "versus",
    _TRAIN,
    parameters=(p.FIRST_EXPERIMENT, p.SECOND_EXPERIMENT),
    in_lessons=False,
)

_LESSONS = Section("Lessons", "How do I teach it?")
LESSONS = _private("/lessons", "Lessons", "lessons/list", _LESSONS, has_tab=True)
SCREEN = _private(
    "/lessons/{name}",
    "A lesson",
    "lessons/screen",
    _LESSONS,
    parameters=(p.SCREEN, p.GUESS, p.STATE),
    only_reads=True,
    place="followed",
    width="wide",
    example="/lessons/nouns",
)
NOTES = _private(
    "/lessons/{name}/notes",
    "Teacher's notes",
    "lessons/notes",
    _LESSONS,
    width="narrow",
    example="/lessons/nouns/notes",
)
WORKSHEET = _private(
    "/lessons/{name}/worksheet",
    "Worksheet",
    "lessons/worksheet",
    _LESSONS,
    parameters=(p.ANSWERS,),
    width="narrow",
    example="/lessons/nouns/worksheet",
)
ROOM = _private(
    "/room",
    "The room",
    "room/screen",
    _LESSONS,
    parameters=(p.NETWORK,),
    place="joining",
    has_tab=True,
)
JOIN = _private("/join", "Join", "room/join", _LESSONS, place="joining", width="narrow")
QUESTION = _private(
    "/room/question",
    "A question",
    "room/question",
    _LESSONS,
    parameters=(p.POLL, p.BACK),
    place="followed",
)
INBOX = _private(
    "/room/inbox", "Sent in", "room/inbox", _LESSONS, parameters=(p.MOMENT,), width="narrow"
)

SHARE = _private(
    "/share", "Share a view", "share", None, parameters=(p.SHARED, p.USE, p.WITHOUT, p.WITH)
)
TEACHER = _private("/teacher", "Teacher", "teacher", None, parameters=(p.WRONG_KEY,))
REFERENCE = _private("/reference", "API", "reference", None)

TABS = {
    section: [view for view in VIEWS if view.section is section and view.has_tab and not view.under]
    for section in dict.fromkeys(view.section for view in VIEWS)
    if section
}
"""A section opens on its first."""

SUBTABS = {
    tab: [tab, *(view for view in VIEWS if view.under is tab)]
    for tab in dict.fromkeys(view.under for view in VIEWS)
    if tab
}

FOR_LESSONS = {view.path: view for view in VIEWS if view.in_lessons}
