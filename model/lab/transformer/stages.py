"""The stages of the diagram, and the sentence that says what happens in each."""

from typing import Literal

from ...results.findings import quoted
from ...results.numbers import percent, probability
from ...results.words import spoken_token
from ..questions import ONE_HEAD
from .journey import Journey
from .recording import Shape

Stage = Literal["tokens", "embeddings", "norm", "attention", "feed-forward", "blocks", "output"]
STAGES: dict[Stage, str] = {
    "tokens": "Tokens",
    "embeddings": "Embeddings",
    "norm": "Layer norm",
    "attention": "Attention",
    "feed-forward": "Feed-forward",
    "blocks": "More blocks",
    "output": "Probabilities",
}
WORDS_QUOTED = 5
_ADDED_BY_LARGE_MODELS: dict[Stage, str] = {
    "norm": "has no layer norm. Deep models need it to keep their numbers in a steady range.",
    "feed-forward": "has no feed-forward layer. Large models have one after each attention step.",
    "blocks": "stops after one attention step. Large models repeat theirs in block after block.",
}


def stages_of(shape: Shape) -> list[Stage]:
    return [stage for stage in STAGES if shape.units or stage not in _ADDED_BY_LARGE_MODELS]


def journey_finding(journey: Journey, stage: Stage | None = None) -> str:
    """What happens to the followed token at this stage, or else in the whole model."""
    shape, at = journey.shape, journey.position
    word, best = named(journey, at), journey.next.guesses[0]
    guess = f"{spoken_token(best.text)} ({probability(best.probability)})"
    if stage and stage not in stages_of(shape):
        return f"This small model {_ADDED_BY_LARGE_MODELS[stage]}"
    match stage:
        case "tokens":
            return (
                f"First, the text is cut into {_counted(len(journey.tokens), 'token')}. We follow "
                f"{word}, which the model knows only as number {journey.ids[at]:,} in its list."
            )
        case "embeddings":
            place = (
                "Its place in the sentence is marked later, inside attention."
                if shape.is_rotary
                else "A second list is added, to say where it stands in the sentence."
            )
            return (
                f"{word} becomes a list of {shape.width:,} numbers, called its embedding. {place}"
            )
        case "norm":
            return (
                f"The thick blue line, the residual stream, carries the numbers of {word}. To keep "
                f"them from growing too big, {shape.norm} rescales the copy that each part reads."
            )
        case "attention":
            return _attention_finding(journey, word)
        case "feed-forward":
            return (
                f"The feed-forward part works on {word} alone. It spreads its {shape.width:,} "
                f"numbers out to {shape.units:,}, squeezes them back, and adds the result."
            )
        case "blocks":
            return (
                f"Attention and feed-forward together make one block, and this model has "
                f"{shape.layers} of them. Each one adds to the numbers of {word}."
            )
        case "output":
            return (
                f"The final numbers give each of the {shape.vocabulary:,} tokens a score, and "
                f"softmax turns the scores into probabilities. The best guess is {guess}."
            )
    return (
        "A transformer turns words into numbers to guess the next word. "
        f"After {ending(journey)}, this one expects {guess}."
    )


def _attention_finding(journey: Journey, word: str) -> str:
    if journey.position == 0:
        return f"Attention looks back at earlier words. {word} is first, so it sees only itself."
    who = "This head" if journey.shape.heads > 1 else "It"
    return (
        f"Attention lets {word} gather information from the words so far. "
        f"{who} takes most from {favourite(journey)}."
    )


def favourite(journey: Journey) -> str:
    """The token that gets the most attention, with its weight."""
    top = journey.weights.index(weight := max(journey.weights))
    return f"{'itself' if top == journey.position else named(journey, top)} ({percent(weight)})"


def named(journey: Journey, at: int) -> str:
    return quoted(_texts(journey.tokens)[at])


def ending(journey: Journey) -> str:
    """The last few words up to the followed token, from which a reader can guess too."""
    return quoted(last_words(journey.model, journey.tokens[: journey.position + 1]))


def last_words(model: str, tokens: list[str]) -> str:
    words = (" " if model == ONE_HEAD else "").join(_texts(tokens)).split(" ")
    is_long = len(words) > WORDS_QUOTED + 1  # dropping a single word would save nothing
    return "…" + " ".join(words[-WORDS_QUOTED:]) if is_long else " ".join(words)


def _texts(tokens: list[str]) -> list[str]:
    """Without the mark that the picture gives to an unknown word."""
    return [token.removesuffix(" (?)") for token in tokens]


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
