"""A lesson's figures about GPT-2, from its stored answers, so that they need no download."""

from ...model.lab import findings, questions
from ...model.lab.catalogue import DEFAULT_MODEL
from ...model.lab.examples import DEFAULT_PAIR, ORDER_TEXT, prompts_of
from ...model.lab.steps import Result
from ...model.lab.stored import stored_answer
from ...model.results.findings import most_attended_and_decisive
from ...model.results.numbers import percent, signed, yes_or_no


def lab_figures() -> dict[str, str]:
    prompt = prompts_of(DEFAULT_PAIR)[0]
    score = _stored(questions.AskPair(DEFAULT_MODEL, DEFAULT_PAIR)).whole
    board = _stored(questions.AskScoreboard(DEFAULT_MODEL))
    order = _stored(questions.AskOrder(DEFAULT_MODEL, ORDER_TEXT))
    sweep = _stored(questions.AskDistance(DEFAULT_MODEL, DEFAULT_PAIR))
    knockout = _stored(questions.AskKnockout(DEFAULT_MODEL, prompt, DEFAULT_PAIR.candidates))
    attended, decisive = most_attended_and_decisive(knockout.attention_mean, knockout.effect)
    return {
        "suitcase_right": yes_or_no(score.right),
        "suitcase_verdict": findings.pair_verdict(score, DEFAULT_PAIR.candidates),
        "suitcase_big": signed(score.contrasts[0]),
        "suitcase_small": signed(score.contrasts[1]),
        "pairs": str(board.scored),
        "pairs_right": str(board.right),
        "order_noticed": yes_or_no(findings.first_step_notices_order(order)),
        "order_finding": findings.of_order(order),
        "most_attended": knockout.tokens[attended].strip(),
        "most_attention": percent(knockout.attention_mean[attended]),
        "most_decisive": knockout.tokens[decisive].strip(),
        "distance_finding": findings.of_distance(sweep),
    }


def _stored(question: questions.Question[Result]) -> Result:
    answer = stored_answer(question)
    assert answer is not None, "artifacts/lab is out of date: run “wordlens rebuild lab”"
    return answer
