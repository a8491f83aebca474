"""A lesson's figures about GPT-2, from its stored answers, so that they need no download."""

from collections.abc import Callable
from functools import cache

from ...model.errors import InputError
from ...model.lab import questions
from ...model.lab.examples import DEFAULT_PAIR, ORDER_TEXT, prompts_of
from ...model.lab.experiments.distance import of_distance
from ...model.lab.experiments.layers import LAYERS_PROMPTS, layers_until_it_leads
from ...model.lab.experiments.meanings import TWO_MEANINGS, Meanings, meanings_part
from ...model.lab.experiments.order import first_step_notices_order, of_order
from ...model.lab.experiments.pairs import pair_verdict
from ...model.lab.experiments.writing import BLOCKS, in_running_text
from ...model.lab.files.catalogue import DEFAULT_MODEL
from ...model.lab.steps import Result
from ...model.lab.stored import STORED_STARTS, UNFIT, stored_answer
from ...model.lab.tokenizing.cutting import count_tokens
from ...model.network.sampling import NOTCHES
from ...model.results.findings import most_attended_and_decisive
from ...model.results.numbers import percent, signed, thousands, yes_or_no
from ...model.text.censoring import CENSORED


@cache
def lab_figures() -> dict[str, str]:
    prompt = prompts_of(DEFAULT_PAIR)[0]
    score = _stored(questions.AskPair(DEFAULT_MODEL, DEFAULT_PAIR)).whole
    board = _stored(questions.AskScoreboard(DEFAULT_MODEL))
    order = _stored(questions.AskOrder(DEFAULT_MODEL, ORDER_TEXT))
    sweep = _stored(questions.AskDistance(DEFAULT_MODEL, DEFAULT_PAIR))
    knockout = _stored(questions.AskKnockout(DEFAULT_MODEL, prompt, DEFAULT_PAIR.candidates))
    attended, decisive = most_attended_and_decisive(knockout.attention_mean, knockout.effect)
    one, other = TWO_MEANINGS["bank"]
    bank = Meanings.of(_stored(questions.AskContext(DEFAULT_MODEL, "bank", one + other)), len(one))
    tower = _stored(questions.AskLayers(DEFAULT_MODEL, LAYERS_PROMPTS[1]))
    return {
        "suitcase_right": yes_or_no(score.right),
        "suitcase_verdict": pair_verdict(score, DEFAULT_PAIR.candidates),
        "suitcase_big": signed(score.contrasts[0]),
        "suitcase_small": signed(score.contrasts[1]),
        "pairs": str(board.scored),
        "pairs_right": str(board.right),
        "order_noticed": yes_or_no(first_step_notices_order(order)),
        "order_finding": of_order(order),
        "most_attended": knockout.tokens[attended].strip(),
        "most_attention": percent(knockout.attention_mean[attended]),
        "most_decisive": knockout.tokens[decisive].strip(),
        "distance_finding": of_distance(sweep),
        "distances": str(len(sweep.points)),
        "distances_right": str(sum(it.right for it in sweep.points)),
        "bank_parts": yes_or_no(meanings_part(bank)),
        "gpt2_layers": str(len(tower.layers) - 1),
        "gpt2_vocabulary": thousands(tower.vocabulary),
        "tower_first": tower.layers[1].top[0].text.strip(),
        "tower_last": tower.layers[-1].top[0].text.strip(),
        "tower_layers": str(found := layers_until_it_leads(tower.followed[0])),
        "tower_when": "Near the end" if 2 * found > len(tower.layers) else "At once",
    }


def _written(asked: str) -> str:
    """`asked` is a temperature and then a start. Gives the first line of what GPT-2 adds."""
    heat, _, start = asked.strip().partition(" ")
    stored = {f"{it:g}": it for it in NOTCHES}
    if heat not in stored or start not in STORED_STARTS:
        raise InputError(
            f"Write a temperature from 0 to {NOTCHES[-1]:g}, then an example of the Write page, "
            f"as in {{gpt2_writes:1 {STORED_STARTS[0]}}}."
        )
    if (start, stored[heat]) in UNFIT:
        return CENSORED
    tokens = _stored(questions.AskWriting(DEFAULT_MODEL, start, BLOCKS[0], stored[heat])).tokens
    return "".join(in_running_text([it.text for it in tokens])).strip().partition("\n")[0]


LAB_LOOK_UPS: dict[str, Callable[[str], str]] = {
    "tokens": lambda text: str(count_tokens(text)),
    "gpt2_writes": _written,
}


def _stored(question: questions.Question[Result]) -> Result:
    answer = stored_answer(question)
    assert answer is not None, "artifacts/lab is out of date: run “wordlens rebuild lab”"
    return answer
