"""A lesson's figures about GPT-2, from its stored answers, so that they need no download."""

from collections.abc import Callable
from functools import cache

from ...model.errors import InputError
from ...model.lab.examples import DEFAULT_PAIR
from ...model.lab.experiments.distance import DISTANCE, distance_finding
from ...model.lab.experiments.effects import KNOCKOUT
from ...model.lab.experiments.layers import LAYERS, LAYERS_PROMPTS, after, layers_until_it_leads
from ...model.lab.experiments.meanings import CONTEXT, TWO_MEANINGS, Meanings, meanings_part
from ...model.lab.experiments.order import ORDER, first_step_notices_order, order_finding
from ...model.lab.experiments.pairs import PAIR, SCOREBOARD, pair_verdict
from ...model.lab.experiments.writing import STORED_STARTS, UNFIT, WRITING
from ...model.lab.tokenizing.cutting import count_tokens
from ...model.lab.tokenizing.spelling import in_running_text
from ...model.network.sampling import NOTCHES
from ...model.results.findings import most_attended_and_decisive
from ...model.results.numbers import percent, signed, thousands, yes_or_no
from ...model.text.censoring import CENSORED


@cache
def lab_figures() -> dict[str, str]:
    score, board, order = (
        PAIR.stored_answer().whole,
        SCOREBOARD.stored_answer(),
        ORDER.stored_answer(),
    )
    sweep, knockout = DISTANCE.stored_answer(), KNOCKOUT.stored_answer()
    attended, decisive = most_attended_and_decisive(knockout.attention_mean, knockout.effect)
    bank = Meanings.of(CONTEXT.stored_answer(), len(TWO_MEANINGS["bank"][0]))
    tower = LAYERS.stored_answer(prompt=LAYERS_PROMPTS[1])
    return {
        "suitcase_right": yes_or_no(score.right),
        "suitcase_verdict": pair_verdict(score, DEFAULT_PAIR.candidates),
        "suitcase_big": signed(score.contrasts[0]),
        "suitcase_small": signed(score.contrasts[1]),
        "pairs": str(board.scored),
        "pairs_right": str(board.right),
        "order_noticed": yes_or_no(first_step_notices_order(order)),
        "order_finding": order_finding(order),
        "most_attended": knockout.tokens[attended].strip(),
        "most_attention": percent(knockout.attention_mean[attended]),
        "most_decisive": knockout.tokens[decisive].strip(),
        "distance_finding": distance_finding(sweep),
        "distances": str(len(sweep.points)),
        "distances_right": str(sum(point.right for point in sweep.points)),
        "bank_parts": yes_or_no(meanings_part(bank)),
        "gpt2_layers": str(len(tower.layers) - 1),
        "gpt2_vocabulary": thousands(tower.vocabulary),
        "tower_first": tower.layers[1].top[0].text.strip(),
        "tower_last": tower.layers[-1].top[0].text.strip(),
        "tower_layers": str(found := layers_until_it_leads(tower.followed[0])),
        "tower_leads": after(found),
        "tower_when": "Near the end" if 2 * found > len(tower.layers) else "At once",
    }


def _written(asked: str) -> str:
    """`asked` is a temperature and then a start. Gives the first line of what GPT-2 adds."""
    heat, _, start = asked.strip().partition(" ")
    stored = {f"{notch:g}": notch for notch in NOTCHES}
    if heat not in stored or start not in STORED_STARTS:
        raise InputError(
            f"Write a temperature from 0 to {NOTCHES[-1]:g}, then an example of the Write page, "
            f"as in {{gpt2_writes:1 {STORED_STARTS[0]}}}."
        )
    if (start, stored[heat]) in UNFIT:
        return CENSORED
    tokens = WRITING.stored_answer(prompt=start, temperature=stored[heat]).tokens
    return "".join(in_running_text([token.text for token in tokens])).strip().partition("\n")[0]


LAB_LOOK_UPS: dict[str, Callable[[str], str]] = {
    "tokens": lambda text: str(count_tokens(text)),
    "gpt2_writes": _written,
}
