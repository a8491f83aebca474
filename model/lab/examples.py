"""The built-in pairs, the `[big/small]` notation, and the filler prose."""

import random
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError, NotFoundError, blaming

HERE = Path(__file__).parent
CHOICE = re.compile(r"\[([^\[\]/]*)/([^\[\]/]*)\]")


def choices_in(text: str) -> list[list[str]]:
    """The two words of each `[big/small]`."""
    return [[word.strip() for word in choice] for choice in CHOICE.findall(text)]


@dataclass(frozen=True)
class Pair:
    """Two prompts that differ in a deciding word, written once: "it was too [big/small]"."""

    sentence: str
    question: str
    candidates: list[str]  # the first is expected with the first word, the second with the second
    answer_start: str = "The"
    name: str = ""
    source: str = ""

    @property
    def choices(self) -> list[list[str]]:
        """The sentence's choice of words, and then any different ones that the question has."""
        found: dict[str, list[str]] = {}
        for choice in choices_in(self.sentence) + choices_in(self.question):
            found.setdefault("/".join(choice).casefold(), choice)
        return list(found.values())

    @property
    def sides(self) -> list[str]:
        """A name for each of the two prompts: all the words that set it apart from the other."""
        return [" and ".join(words) for words in zip(*self.choices, strict=True)]


PAIRS = tuple(
    Pair(name=name, **fields)
    for name, fields in tomllib.loads((HERE / "pairs.toml").read_text("utf-8")).items()
)
CLASSIC_PAIRS = PAIRS[:3]
OFFERED_PAIRS = PAIRS[:8]
DEFAULT_PAIR = PAIRS[0]
NAME_PAIR = Pair(
    "My sister is called [Anna/Lucy].",
    "What is my sister called?",
    ["Anna", "Lucy"],
    "She is called",
    "name",
)
"""It takes only memory, so it shows what distance does. It is no riddle for the scoreboard."""
FILLER_SENTENCES = tuple((HERE / "filler.txt").read_text("utf-8").splitlines())

HEADS_TEXTS = (
    "The suitcase would not fit in the car because it was too big.",
    "red fox blue owl green frog red fox blue owl green",
    "When Mary and John went to the shop, John gave a drink to",
    "The keys to the old cabinet in the hall",
)
TITLES = dict(zip(HEADS_TEXTS, ("suitcase", "red fox", "Mary and John", "keys"), strict=True))
"""Short names, for the links that offer them."""
ORDER_TEXT, REPEATING_TEXT = HEADS_TEXTS[:2]
WHOLE_MODEL_PROMPTS = {
    HEADS_TEXTS[2]: ("Mary", "John"),
    "The Eiffel Tower is in the city of": ("Paris", "London"),
    HEADS_TEXTS[3]: ("are", "is"),
}
"""The Transformer page's examples, each with two answers to compare."""


@blaming("pair")
def find_pair(name: str) -> Pair:
    for pair in (*PAIRS, NAME_PAIR):
        if pair.name == name:
            return pair
    raise NotFoundError(f"No built-in pair is named “{name[:100]}”.", [p.name for p in PAIRS])


def written_pair(sentence: str, question: str, candidates: Sequence[str], start: str) -> Pair:
    """The pair as typed. One that matches a built-in pair gets that one's name and credit."""
    pair = Pair(
        sentence.strip(),
        question.strip(),
        [candidate.strip() for candidate in candidates],
        start.strip(),
    )
    deciding_words(pair)
    return next((known for known in PAIRS if replace(known, name="", source="") == pair), pair)


def question_for(example: Pair, sentence: str) -> str:
    """The example's question, asked about the deciding word of another sentence."""
    try:
        words = deciding_words(replace(example, sentence=sentence))
    except InputError:  # it may be half typed, and is refused when the pair is run
        return example.question
    return CHOICE.sub(lambda _: f"[{'/'.join(words)}]", example.question)


@blaming("sentence")
def deciding_words(pair: Pair) -> list[str]:
    """The two words of the sentence's one `[big/small]`."""
    choices = _choices(pair.sentence, "sentence")
    if len(choices) != 1:
        raise InputError(
            "The sentence needs exactly one word that changes, written like [big/small]. "
            f"Yours has {len(choices)}."
        )
    return choices[0]


def prompts_of(pair: Pair, filler_words: int = 0) -> list[str]:
    """The pair's two prompts, with filler between the sentence and the question if asked."""
    deciding_words(pair)
    with blaming("question"):
        _choices(pair.question, "question")
        if not pair.question.strip():
            raise InputError("The question is empty.")
    between = f" {filler(filler_words)}" if filler_words else ""
    answer = f"Answer: {pair.answer_start.strip()}".rstrip()  # a candidate brings its own space
    sides = [(_choose(pair.sentence, side), _choose(pair.question, side)) for side in (1, 2)]
    return [f"{sentence}{between}\nQuestion: {question}\n{answer}" for sentence, question in sides]


def longer_part(pair: Pair) -> str:
    """The field to blame when the pair's prompts, which hold both parts, cannot be read."""
    return "question" if len(pair.question) > len(pair.sentence) else "sentence"


def filler(words: int) -> str:
    """That many words of model-written prose, ending in a full stop. Longer extends shorter."""
    sentences = list(FILLER_SENTENCES)
    shuffler = random.Random(0)
    prose: list[str] = []
    while len(prose) < words:
        prose += " ".join(sentences).split()
        shuffler.shuffle(sentences)  # models learn to copy a passage that repeats exactly
    return " ".join(prose[:words]).rstrip(".,") + "." if words > 0 else ""


def _choose(text: str, side: int) -> str:
    return CHOICE.sub(lambda choice: choice[side].strip(), text).strip()


def _choices(text: str, field: str) -> list[list[str]]:
    if re.search(r"[\[\]]", CHOICE.sub("", text)):
        raise InputError(
            f"The {field} has brackets that are not two words with a slash, like [big/small]."
        )
    choices = choices_in(text)
    if any(not first or not second or first == second for first, second in choices):
        raise InputError(f"The {field}'s brackets need two different words, like [big/small].")
    return choices
