"""The sections, and the views in each. Their order here is their order in the menu."""

from functools import partial
from typing import Any

from ...model.lab.chat.twins import SIZE
from ...model.lab.experiments import questions_of, sentences, surprise
from ...model.lab.experiments.writing import KEPT_TOKENS, WRITING
from ...model.lab.questions import MODEL, ONE_HEAD
from ...model.lab.surprise.one_head import ONE_HEAD_SURPRISE
from ...model.lab.tokenizing.cutting import CUTTING
from ...model.lab.transformer import one_head
from ...model.questions import Parameter, Question
from ...model.results import (
    arithmetic,
    attention,
    axis,
    hiding,
    learning,
    neighbours,
    ngram_writing,
    probe,
    space_map,
    two_spaces,
    walkthrough,
    word,
    writing,
)
from ...model.sentences import search
from . import parameters as p
from .declaration import Section, View

VIEWS: list[View] = []


def _view(
    section: Section | None,
    path: str,
    name: str,
    *takes: Question[Any] | Parameter[Any],
    **more: Any,
) -> View:
    """It takes its questions' parameters and its own. Its template is named after its path."""
    template = more.pop("template", path.strip("/").replace("-", "_"))
    questions = tuple(taken for taken in takes if isinstance(taken, Question))
    groups = (taken.parameters if isinstance(taken, Question) else [taken] for taken in takes)
    parameters = tuple(dict.fromkeys(parameter for group in groups for parameter in group))
    VIEWS.append(View(path, name, f"pages/{template}.html", section, questions, parameters, **more))
    return VIEWS[-1]


def _all_of(*names: str) -> dict[str, None]:
    return dict.fromkeys(names)


_MAP = Section("Map", "Where do the words lie?", picks_experiment=True)
MAP = _view(
    _MAP,
    "/",
    "Map",
    space_map.MAP,
    *(p.MARKED_WORD, p.FRAME, p.HIDDEN_CLASSES, p.MAP_ZOOM, p.TOOL, p.REGION),
    template="map",
    parts=("maps", "measures", "classes"),
    screen="maps",
    exported=_all_of("projection", "labels"),
    shares_step=True,
    width="wide",
)
PROBE = _view(
    _MAP,
    "/probe",
    "Probe",
    *(probe.PROBE, probe.EXPERIMENTS_PROBE, p.CELL),
    parts=("accuracy", "confusion", "mixed", "mistakes"),
    screen="accuracy",
    screen_with={"cell": "confusion"},
    exported=_all_of("cell"),
)
_evidence = partial(_view, _MAP, exported=_all_of("vectors"))
EVIDENCE = _evidence("/evidence", "Should I believe it?", template="evidence/all")
_doubt = partial(_evidence, under=EVIDENCE)
_CHEATS = ("noise", "designed", "sixty", "own")
DOUBTS = (
    _doubt("/evidence/cheats", "Cheats", p.ZOOM, parts=_CHEATS, screen="noise"),
    *(_doubt(f"/evidence/{name}", name.title()) for name in ("luck", "frequency", "size", "order")),
    _doubt("/evidence/counting", "Counting", p.VECTORS, p.ZOOM),
    _doubt("/evidence/directions", "Directions"),
)

_words = partial(_view, Section("Words", "What is this word like?", picks_experiment=True))
NEIGHBOURS = _words(
    "/word",
    "Neighbours",
    *(word.LOOK_UP, neighbours.NEIGHBOURS_OF, p.SECOND_OF_PAIR),
    parts=("neighbours", "probe", "next", "lines", "similarity"),
    screen="neighbours",
    screen_with={"second": "similarity"},
    exported=_all_of("word", "second"),
    opens_on_everyday=True,
    shares_step=True,
    is_quick=True,
)
ARITHMETIC = _words(
    "/arithmetic",
    "Arithmetic",
    *(arithmetic.SUM, arithmetic.ANALOGY),
    parts=("form", "arrows", "controls"),
    screen="form,arrows",
    exported=_all_of("sum"),
    opens_on_everyday=True,
)
AXIS = _words(
    "/axis",
    "Axis",
    axis.AXIS,
    p.ZOOM,
    exported=_all_of("start", "end", "words", "against"),
    opens_on_everyday=True,
)
TWO_SPACES = _words(
    "/two-spaces",
    "Two spaces",
    two_spaces.COMPARISON,
    opens_on_everyday=True,
    parts=("form", "neighbours", "average", "moved"),
    screen="neighbours",
)

_private = partial(_view, place="private", in_lessons=False, has_tab=False, only_reads=False)

_SENTENCES = Section("Sentences", "Can it search by meaning?")
COMPARE = _view(
    _SENTENCES,
    "/sentences",
    "Compare",
    *(sentences.COMPARE.model, sentences.COMPARE, p.OTHER_SENTENCE),
    template="sentences/compare",
    parts=("form", "scores", "words"),
    screen="scores",
    screen_with={"other": "words"},
    exported=_all_of("sentences", "model", "other"),
)
SEARCH = _view(
    _SENTENCES,
    "/sentences/search",
    "Search",
    *(search.SET, search.QUESTION),
    parts=("form",),
    screen="form",
    exported=_all_of("text"),
)
SENTENCE_MAP = _view(
    _SENTENCES,
    "/sentences/map",
    "Map",
    *(search.SET, search.QUESTION, p.ADDED, p.COLOUR, p.GROUP, p.TEXT_REGION, p.ROW),
    *(p.TEXT_ZOOM, p.TOOL),
    parts=("form", "adding", "maps", "measures", "nearest"),
    screen="maps",
    exported=_all_of("text"),
    width="wide",
)
OWN_SENTENCES = _private(
    _SENTENCES,
    "/sentences/own",
    "Your own",
    has_tab=True,
    under=SEARCH,
    asks="Can I search my own texts?",
)

_ATTENTION = Section("Attention", "What does it look at?", picks_experiment=True)
_attention = partial(_view, _ATTENTION, sentence="text", is_quick=True)
HEATMAPS = _attention(
    "/attention",
    "Heatmaps",
    *(attention.ATTENTION, p.ZOOM),
    parts=("form", "model", "sentence", "heatmaps", "next", "probe"),
    screen="form,sentence,heatmaps",
    screen_if_long="form,sentence",
    exported=_all_of("text", "position"),
)
STEPS = _attention(
    "/attention/steps",
    "Step by step",
    *(walkthrough.WALKTHROUGH, p.WALK_STAGE, p.RUN),
    parts=(
        *("form", "picker", "embed", "scores", "arrows", "mix", "add", "predict"),
        *("softness", "play", "diagram"),
    ),
    screen="form,play",
    screen_with={"softness": "form,softness"},
    screen_if_long="form,softness",
    exported=_all_of("text", "softness", "stage"),
)
LEARN = _attention(
    "/attention/learn",
    "Learn",
    *(learning.LEARNING, p.RUN),
    parts=("form", "target", "picker", "rate", "model", "diagram"),
    screen="form,target,picker",
    screen_if_long="",
    exported=_all_of("text", "rate"),
)
HIDE = _attention(
    "/attention/hide", "Hide", hiding.HIDING, parts=("form",), exported=_all_of("text")
)

_write = partial(_view, Section("Write", "How does it write, and answer?", picks_experiment=True))
WRITE = _write(
    "/write",
    "Word by word",
    *(writing.WRITE, ngram_writing.NGRAMS, p.PLACE, WRITING.model, KEPT_TOKENS, p.TOKEN_PICKS),
    sentence="text",
    parts=("form", "controls", "odds", "lab", "cut", "ngram"),
    screen="controls,odds",
    screen_with={"n": "controls,ngram", "model": "controls,lab"},
    exported={
        "text": None,
        "temperature": (0, 0.7, 1, 1.5),
        "seed": range(3),
        "words": range(1, 6),
        "at": (-1,),
    },
    is_quick=True,
    width="wide",
)
ASK = _write(
    "/write/ask",
    "Ask",
    *(p.DISCOVERY, p.ASKED, SIZE, p.REPLY_TEMPERATURE, p.REPLY_SEED),
    *(p.SHOWS_FED, p.TEMPLATE, p.INSTRUCTION),
    *(p.EDITING, search.SET, p.PASSAGE, p.FALSE_PASSAGE, p.HIDDEN_WORDS, p.SCORE),
    parts=("form", "replies", "rolls", "template", "instruction", "passages", "hiding", "scores"),
    screen="form,replies",
    screen_with={"hidden": "hiding", "score": "scores"},
    exported=_all_of("discovery", "question", "fed", "template", "instruction", "set", "hidden"),
    has_own_models=True,
)
SURPRISE = _write(
    "/write/surprise",
    "Surprise",
    *(surprise.SURPRISE.model, surprise.SURPRISE, ONE_HEAD_SURPRISE, p.READ_TOKEN),
    picker_in_masthead=False,
    sentence="text",
    parts=("form", "perplexity", "expected"),
    screen="form,perplexity",
    screen_with={"at": "expected"},
    exported=_all_of("text", "other"),
)
TOKENS = _write(
    "/write/tokens",
    "Tokens",
    *(CUTTING, p.OPENED_TOKEN, p.MERGES_DONE, p.OTHER_TOKENIZERS),
    picker_in_masthead=False,
    sentence="text",
    parts=("form", "shuffled", "languages", "merges", "models"),
    screen="form,shuffled",
    screen_with={"stage": "merges", "token": "merges", "models": "models"},
    exported=_all_of("text"),
)

_LAB = Section("Lab", "What goes on in a real model?")


def _lab(
    experiment: str, name: str, *own: Question[Any] | Parameter[Any], path: str = "", **more: Any
) -> View:
    """The view of one of `model/lab/experiments/`. An exported site keeps its examples."""
    questions = [question for question in questions_of(experiment) if "GET" in question.methods]
    examples = questions[0].examples.values()
    more.setdefault("exported", _all_of(*(name for example in examples for name in example)))
    more |= {"template": f"lab/{experiment}", "parts": ("form", *more.get("parts", ()))}
    path = path or f"/lab/{experiment.replace('_', '-')}"
    return _view(_LAB, path, name, *questions[0].model_if_any, *questions, *own, **more)


TRANSFORMER = _lab(
    "transformer",
    "Transformer",
    *(one_head.ONE_HEAD_JOURNEY, one_head.ONE_HEAD_SUMS, p.SUMS, p.RUN),
    path="/transformer",
    sentence="prompt",
    parts=("diagram", "controls", "sums", "models"),
    screen="diagram,controls",
    screen_with={"sums": "sums"},
    exported={"model": (ONE_HEAD, MODEL.default), "stage": None, "sums": None},
    width="wide",
)
DECIDED = _lab(
    "decided",
    "Who decided?",
    *(one_head.ONE_HEAD_SPLIT, one_head.ONE_HEAD_SKIP, p.RUN),
    path="/transformer/decided",
    sentence="prompt",
    parts=("waterfall", "skip"),
    screen="form,waterfall",
    screen_with={"part": "skip"},
    under=TRANSFORMER,
    asks="Which part of the model decided on the word?",
)
HEADS = _lab(
    "heads",
    "Heads",
    *(p.DRAWING, p.HEAD_ORDER, p.ZOOM),
    path="/lab",
    sentence="text",
    parts=("ranks",),
)
COPYING = _lab(
    "copying",
    "Find the copying heads",
    parts=("scores", "proof"),
    screen="scores",
    under=HEADS,
    asks="How does a model copy what came before?",
)
GROW = _lab(
    "grow",
    "Watch one appear",
    p.STOP_GROWING,
    parts=("curves", "heads", "off", "seeds"),
    screen="curves,heads",
    screen_with={"off": "off"},
    exported={"step": (0, 140, 180, 300), "off": None},
    under=HEADS,
    asks="How does a model learn to copy?",
)
LAYERS = _lab(
    "layers",
    "Layers",
    sentence="prompt",
    parts=("guesses", "rank"),
    screen="form,guesses",
    screen_with={"word": "form,rank", "token": "form,rank"},
)
MEANINGS = _lab(
    "meanings",
    "Two meanings",
    p.LAYER,
    parts=("sentences",),
    under=LAYERS,
    asks="Can a model tell two meanings apart?",
)
FILL = _lab("fill", "Fill the blank", under=LAYERS, asks="Can a model fill in a blank?")
PAIRS = _lab(
    "pairs",
    "Pairs",
    p.OTHER_MODEL,
    parts=("pair", "before", "scoreboard"),
    screen="form,pair",
)
DISTANCE = _lab(
    "distance",
    "Distance",
    p.STOP,
    screen="form",
    under=PAIRS,
    asks="Can a model use a faraway clue?",
)
EFFECTS = _lab(
    "effects",
    "Effects",
    parts=("bars", "hiding"),
    screen="form,bars",
    screen_with={"hidden": "hiding"},
)
SWITCH_OFF = _lab(
    "switch_off",
    "Switch heads off",
    parts=("grids", "next", "agreement"),
    screen="grids",
    screen_with={"off": "next"},
    exported=None,
    under=EFFECTS,
    asks="What if part of a model is switched off?",
    width="wide",
)
ORDER = _lab("order", "Order", under=EFFECTS, asks="Does a model notice word order?")
ANATOMY = _view(
    _LAB,
    "/lab/anatomy",
    "Anatomy",
    *(MODEL, p.POWER, p.PACKED_CONFIG),
    parts=("form",),
    under=TRANSFORMER,
    asks="How big are real models?",
)

_TRAIN = Section("Train", "Can I use my own?")
TRAIN = _view(
    _TRAIN, "/train", "Train", p.CORPUS, p.RECIPE, only_reads=False, is_watched=True, width="wide"
)
IMPORT = _private(_TRAIN, "/import", "Import", has_tab=True)
EXPERIMENTS = _private(_TRAIN, "/experiments", "Yours", has_tab=True)
VERSUS = _view(
    _TRAIN,
    "/versus",
    "Side by side",
    p.FIRST_EXPERIMENT,
    p.SECOND_EXPERIMENT,
    in_lessons=False,
    under=EXPERIMENTS,
    asks="Which of two models learned better?",
)

_lessons = partial(_private, Section("Lessons", "How do I learn or teach it?"))
LESSONS = _lessons("/lessons", "Lessons", template="lessons/list", has_tab=True, exported={})
SCREEN = _lessons(
    "/lessons/{name}",
    "A lesson",
    *(p.SCREEN, p.GUESS, p.STATE, p.OWN_SENTENCE),
    sentence="text",
    template="lessons/screen",
    exported={},
    only_reads=True,
    place="followed",
    width="wide",
)
NOTES = _lessons(
    "/lessons/{name}/notes", "Teacher's notes", template="lessons/notes", width="narrow"
)
WORKSHEET = _lessons(
    "/lessons/{name}/worksheet",
    "Worksheet",
    p.ANSWERS,
    template="lessons/worksheet",
    exported={},
    width="narrow",
)
GLOSSARY = _lessons("/glossary", "Glossary", has_tab=True, exported={}, place="followed")
ROOM = _lessons(
    "/room", "Classroom", p.NETWORK, template="room/screen", place="joining", has_tab=True
)
JOIN = _lessons("/join", "Join", template="room/join", place="joining", width="narrow")
QUESTION = _lessons("/room/question", "A question", p.POLL, p.BACK, place="followed")
INBOX = _lessons("/room/inbox", "Sent in", p.MOMENT, width="narrow")

SHARE = _private(None, "/share", "Share a view", p.SHARED, p.USE, p.WITHOUT, p.WITH)
TEACHER = _private(None, "/teacher", "Teacher", p.WRONG_KEY)
REFERENCE = _private(None, "/reference", "API")

TABS = {
    section: [view for view in VIEWS if view.section is section and view.has_tab and not view.under]
    for section in dict.fromkeys(view.section for view in VIEWS)
    if section
}
"""A section opens on its first."""

FOR_LESSONS = {view.path: view for view in VIEWS if view.in_lessons}
EXPORTED = {view: view.exported for view in VIEWS if view.exported is not None}
