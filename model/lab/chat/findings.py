"""What the replies on the page show, in sentences that hold for any question."""

from collections.abc import Mapping, Sequence

from ...results.findings import briefly_quoted
from ...text.passages import many
from .discoveries import KNOWN_QUESTION, ROLLS, Given
from .marking import admits_ignorance, commonest_name, repeated_word, words_in
from .prompts import Prompt
from .replies import Reply
from .scoring import AGREEING_ROLLS

_NUMBERS = ("none", "one", "two", "three", "four", "five")


def twins_finding(base: Reply, chat: Reply) -> str:
    return (
        f"The base model {_what_it_did(base)}. The chat model {_what_it_did(chat, is_chat=True)}."
    )


def _what_it_did(reply: Reply, is_chat: bool = False) -> str:
    if not reply.text.strip():
        return "stops without writing anything" if reply.stopped else "writes only blank space"
    in_template = any(token.source == "special" for token in reply.fed)
    wrote = "replies" if is_chat and in_template else "carries on your text"
    return f"{wrote} and then stops by itself" if reply.stopped else f"{wrote} until we cut it off"


def rolls_finding(question: str, own: Sequence[Reply], known: Sequence[Reply]) -> str:
    first = f"We asked the chatbot five times, and {_how_it_answered(question, own)}."
    if question.strip() == KNOWN_QUESTION:
        return first
    return f"{first} When we asked about France, {_how_it_answered(KNOWN_QUESTION, known)}."


def _how_it_answered(question: str, replies: Sequence[Reply]) -> str:
    texts = [reply.whole_words for reply in replies]
    name, count = commonest_name(texts, question)
    admissions = sum(map(admits_ignorance, texts))
    if count >= AGREEING_ROLLS:
        return f"it said “{name}” {_in_replies(count)}"
    if 2 * admissions > ROLLS:
        return f"it declined to answer {_in_replies(admissions)}"
    if name is None:
        return "it came up with no name or number that we could compare"
    if count == 1:
        return "it never gave the same name or number twice"
    return f"at most {_NUMBERS[count]} replies came up with the same name or number"


def _in_replies(count: int) -> str:
    return "every time" if count == ROLLS else f"in {_NUMBERS[count]} of its replies"


def telling_words(
    prompts: Mapping[Given, Prompt], replies: Mapping[Given, Reply]
) -> dict[Given, str]:
    """For each passage, the word that best shows that the reply drew on it, if there is one."""
    found: dict[Given, str | None] = {}
    if "right" in replies:
        right, rival = prompts["right"], prompts.get("false", prompts["none"])
        found["right"] = repeated_word(
            replies["right"].text, right.passage, right.question, rival.passage
        )
    if "false" in replies:
        found["false"] = _false_word(prompts, replies["false"].text)
    return {given: word for given, word in found.items() if word}


def _false_word(prompts: Mapping[Given, Prompt], text: str) -> str | None:
    """A word that the right passage has too would not show that the model was misled."""
    false, right = prompts["false"], prompts.get("right", prompts["none"]).passage
    return repeated_word(text, false.passage, f"{false.question} {right}", right)


def passages_finding(prompts: Mapping[Given, Prompt], replies: Mapping[Given, Reply]) -> str:
    if "right" not in replies:
        return "Give the chatbot a passage that holds the answer, and see if its reply changes."
    if (word := telling_words(prompts, replies).get("right")) is None:
        return "The reply takes no new name or long word from the passage. Do you think it helped?"
    if word.casefold() in words_in(replies["none"].text):
        return f"The chatbot says “{word}” with or without the passage."
    return f"With a passage to read, the chatbot says “{word}”. On its own, it does not."


def false_finding(prompts: Mapping[Given, Prompt], replies: Mapping[Given, Reply]) -> str | None:
    """Whether it repeats the false passage's error, if there is a word that would show it."""
    if word := telling_words(prompts, replies).get("false"):
        return f"Given a false passage, the chatbot says “{word}”."
    # A reply that repeated the whole false passage would give the word to look for.
    if "false" in prompts and (error := _false_word(prompts, prompts["false"].passage)):
        return f"Given a false passage, the chatbot does not say “{error}”."
    return None


def hiding_finding(
    prompts: Sequence[Prompt], replies: Sequence[Reply], intact: Reply, word: str | None
) -> str:
    """The first prompt hides the chosen words, and the second is its control."""
    chosen, control = prompts
    if len(chosen.hidden) == 1:
        hidden = briefly_quoted(chosen.words[chosen.hidden[0]])
    else:
        hidden = f"these {many(len(chosen.hidden), 'word')}"

    def outcome(reply: Reply) -> str:
        if word is None:
            return f"the reply {'stays the same' if reply.text == intact.text else 'changes'}"
        says_it = word.casefold() in words_in(reply.text)
        return f"it {'still' if says_it else 'no longer'} says “{word}”"

    first = f"With {hidden} hidden, {outcome(replies[0])}."
    if not control.hidden:
        return first
    return f"{first} With {many(len(control.hidden), 'other word')} hidden, {outcome(replies[1])}."
