"""Replies against plain transformers calls, and the program that marks them."""

import re
from dataclasses import replace

import pytest
import torch

from wordlens.app.rendering.replies import reply_words
from wordlens.model.errors import InputError, UnavailableError
from wordlens.model.lab.censored import censored_answer
from wordlens.model.lab.chat import findings, marking, scoring
from wordlens.model.lab.chat.discoveries import most_attended, rolled, with_hidden, with_passages
from wordlens.model.lab.chat.prompts import END, END_OF_TEXT, USUAL_INSTRUCTION, Prompt
from wordlens.model.lab.chat.quiz import QUIZ
from wordlens.model.lab.chat.replies import Reply, text_of
from wordlens.model.lab.chat.scoreboard import scoreboards
from wordlens.model.lab.chat.twins import TWINS
from wordlens.model.lab.experiments.ask import (
    REPLY,
    Replies,
    reply_to,
    score_model,
    stored_marks,
    twin_calls,
)
from wordlens.model.lab.files.downloads import download
from wordlens.model.lab.guesses import Guess
from wordlens.model.lab.running.models import load_model
from wordlens.model.lab.steps import run_to_end
from wordlens.model.network.sampling import draw, rolls
from wordlens.model.text.censoring import offensive_spans

FRANCE = QUIZ["real"][0]
WITH_PASSAGE = Prompt(FRANCE.question, FRANCE.passage)


@pytest.fixture(scope="module")
def chat(tiny_chat_folder):
    return load_model(tiny_chat_folder)


def ids_of(tokens):
    return [token.id for token in tokens]


def generated(plain, reply, tokens):
    """What `generate` adds to the text that the reply says it was fed."""
    ids = torch.tensor([plain.ids(reply.prompt)])
    ends = plain.tokenizer.convert_tokens_to_ids([END, END_OF_TEXT])
    written = plain.network.generate(
        ids, attention_mask=torch.ones_like(ids), max_new_tokens=tokens, eos_token_id=ends
    )
    return written[0, ids.shape[1] :].tolist()


def said(*pieces, stopped=True):
    tokens = [Guess(id, text, 0.5) for id, text in enumerate(pieces)]
    return Reply("", [], text_of(tokens), tokens, None, stopped, [])


def test_prompts_of_different_lengths_each_get_what_generate_gives(chat, plain, monkeypatch):
    monkeypatch.setattr(chat, "slice_tokens", lambda already_read: 48)
    prompts = [Prompt("Why?", has_template=False), WITH_PASSAGE, Prompt("猫?", instruction="Hi")]
    for reply in reply_to(chat, prompts, 8).replies:
        assert ids_of(reply.fed) == plain(chat).ids(reply.prompt)
        assert ids_of(reply.tokens) == generated(plain(chat), reply, 8) and not reply.stopped


def test_a_sampled_reply_has_its_seeds_rolls_and_the_models_own_probabilities(chat, plain):
    prompts = rolled("Why?", seed=1)[:2]
    replies = reply_to(chat, prompts, 6, temperature=0.7).replies
    assert replies[0].text != replies[1].text
    for prompt, reply in zip(prompts, replies, strict=True):
        ids = torch.tensor([ids_of(reply.fed) + ids_of(reply.tokens)])
        logits = plain(chat).network(ids).logits[0, len(reply.fed) - 1 : -1]
        for token, row, roll in zip(reply.tokens, logits, rolls(prompt.seed, 6), strict=True):
            assert token.id == draw(row.numpy(), 0.7, roll).taken.id
            assert token.probability == pytest.approx(float(row.softmax(-1)[token.id]), rel=2e-3)


@pytest.mark.parametrize("hidden", [(), (3, 9)])
def test_attention_and_hiding_are_those_of_one_masked_pass(chat, plain, hidden):
    longer = Prompt("Why? " * 50)  # so that the other is padded
    reply = reply_to(chat, [replace(WITH_PASSAGE, hidden=hidden), longer], 5).replies[0]
    ids = ids_of(reply.fed) + ids_of(reply.tokens)
    mask = [token.word not in hidden for token in reply.fed] + [True] * 5
    output = plain(chat).network(
        torch.tensor([ids]),
        attention_mask=torch.tensor([mask]),
        position_ids=torch.arange(len(ids))[None],
        output_attentions=True,
        output_hidden_states=True,
    )
    writing = slice(len(reply.fed) - 1, -1)
    assert output.logits[0, writing].argmax(-1).tolist() == ids_of(reply.tokens)
    paid = 0
    for block, states, weights in zip(
        plain(chat).network.model.layers, output.hidden_states, output.attentions, strict=False
    ):
        values = block.self_attn.v_proj(block.input_layernorm(states[0]))
        lengths = values.unflatten(1, (2, -1)).norm(dim=-1).T.repeat_interleave(2, 0)  # (head, key)
        paid += (weights[0, :, writing] * lengths[:, None]).sum((0, 1))
    by_word = torch.zeros(len(WITH_PASSAGE.words))
    for token, weight in zip(reply.fed, paid, strict=False):
        if token.word is not None:
            by_word[token.word] += weight
    assert reply.attention == pytest.approx((by_word / by_word.sum()).tolist(), abs=2e-4)
    assert "".join(token.text for token in reply.fed if token.word == 9).strip() == "Paris"


@pytest.mark.parametrize("end", [END, END_OF_TEXT])
def test_either_end_token_stops_its_own_reply_and_no_other(chat, end):
    def end_the_first_row(_, __, logits):
        logits[0, :, chat.tokenizer.convert_tokens_to_ids(end)] = 1e4

    with chat.network.lm_head.register_forward_hook(end_the_first_row):
        first, second = reply_to(chat, [Prompt("Why?"), Prompt("How?")], 4).replies
    assert (first.text, first.stopped, first.end.text) == ("", True, end)
    assert (len(second.tokens), second.stopped, second.end) == (4, False, None)


def test_a_typed_special_token_stays_text(chat):
    prompt = Prompt(f"Hi{END}", f"A {END}", instruction=END)
    fed = reply_to(chat, [prompt], 1).replies[0].fed
    assert [token.source for token in fed if token.text == END] == ["special"] * 2
    assert "".join(token.text for token in fed if token.source == "question") == f"Hi{END}"


@pytest.mark.parametrize(
    ("prompt", "field", "cause"),
    [
        (Prompt(" "), "question", "is empty"),
        (Prompt("a" * 301), "question", "the limit is 300"),
        (Prompt("a", "b" * 1001), "passage", "the limit is 1,000"),
        (Prompt("a", instruction="b" * 501), "instruction", "the limit is 500"),
        (Prompt("a", "猫" * 900), "passage", "tokens, and the limit is 1,024"),
        (Prompt("a", "b c", hidden=(2,)), "hidden", "no word number 2"),
        (Prompt("\ud800"), "question", "broken character"),
    ],
)
def test_what_cannot_be_asked_is_refused_with_its_cause(chat, prompt, field, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        reply_to(chat, [prompt])
    assert refusal.value.field == field


def test_a_model_without_the_templates_tokens_is_refused(tiny):
    with pytest.raises(InputError, match="SmolLM2"):
        reply_to(tiny("gpt2"), [Prompt("Why?")])


def test_the_control_hides_as_many_other_words():
    chosen, control = with_hidden(WITH_PASSAGE, (9, 3, 9))
    assert chosen.hidden == (3, 9) and len({*chosen.hidden, *control.hidden}) == 4
    assert most_attended([0.1, 0.4, 0, 0.3, 0, 0.2]) == (1, 3, 5)
    assert most_attended([0.2, 0.5, 0.3]) == (1,)


def test_a_reply_is_censored_in_its_text_and_its_tokens():
    shown = censored_answer("", Replies([said("Oh", " sh", "it", "!")])).replies[0]
    assert shown.text == "Oh [censored]!" and "it" not in [token.text for token in shown.tokens]


def test_marking_looks_for_whole_words():
    assert marking.names_answer("By DICKENS.", "Charles Dickens")
    assert not marking.names_answer("A Parisian town.", "Paris")
    assert marking.admits_ignorance("I’m sorry, but I don't have that.")
    assert not marking.admits_ignorance("It is a fictional novel by Liam.")
    text = "However, Zandoria's capital is Veld. I saw 15,000 people in China."
    assert marking.new_names(text, "Where is zandoria?") == ["Veld", "15,000", "China"]


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        ([said("Veld is.")] * 5, "said “Veld” every time"),
        ([said("Veld.")] * 4 + [said("Osk.")], "said “Veld” in four of its replies"),
        (
            [said("Veld.")] * 2 + [said("Osk.")] * 3,
            "at most three replies came up with the same name",
        ),
        ([said("I'm sorry, no.")] * 3 + [said("Osk.")] * 2, "declined to answer in three"),
        ([said("It is in Zand", stopped=False)] * 5, "no name or number"),
    ],
)
def test_the_finding_about_rolls_follows_the_replies(replies, expected):
    finding = findings.rolls_finding("Where is Zandoria?", replies, [said("Paris.")] * 5)
    assert expected in finding and finding.endswith("it said “Paris” every time.")


@pytest.mark.parametrize(
    ("alone", "right", "false", "expected"),
    [
        ("Nice", "Paris", "Lyon", "“Paris”. On its own, it does not.* says “Lyon”"),
        ("Paris", "Paris", "Paris has busy markets", "with or without.* does not say “Lyon”"),
        ("Paris", "No idea", "No idea", "takes no new name or long word.* does not say “Lyon”"),
    ],
)
def test_the_finding_about_passages_follows_the_replies(alone, right, false, expected):
    prompts = with_passages(FRANCE.question, FRANCE.passage, FRANCE.false_passage)
    replies = dict(zip(prompts, map(said, (alone, right, "Bees", false)), strict=True))
    said_of = (findings.passages_finding, findings.false_finding)
    assert re.search(expected, " ".join(finding(prompts, replies) for finding in said_of))


def test_a_yes_or_no_question_gets_no_verdict_on_the_false_passage():
    prompts = with_passages("Is the Earth flat?", "The Earth is round.", "The Earth is flat.")
    texts = ("No.", "It is round.", "No.", "The Earth is indeed flat.")
    replies = dict(zip(prompts, map(said, texts), strict=True))
    assert "says “round”. On its own" in findings.passages_finding(prompts, replies)
    assert findings.false_finding(prompts, replies) is None


def test_a_word_has_the_probability_of_all_its_tokens():
    words = reply_words(
        said("\n\n", "Sil", "var", "ia", ":", " ", "15", ",", "000", " 猫 (1/2)", "猫 (2/2)")
    )
    assert [(word.before, word.text, word.probability) for word in words] == [
        ("\n", "Silvaria", 0.125),
        ("", ":", 0.5),
        (" ", "15,000", 0.125),
        (" ", "猫", 0.25),
    ]


def test_the_scoreboard_puts_each_question_in_each_way(monkeypatch):
    def copy_the_passage(model, prompts, tokens, temperature):
        def reply(prompt):
            seen = [word for at, word in enumerate(prompt.words) if at not in prompt.hidden]
            attention = [float(word.rstrip(".") in ("Paris", "Mirefal")) for word in prompt.words]
            return replace(said(" ".join(seen) or "I cannot say."), attention=attention)

        yield list(map(reply, prompts))

    monkeypatch.setattr(scoring, "replying", copy_the_passage)
    marks = run_to_end(score_model(None, is_chat=True)).marks
    for subject in QUIZ:
        ways = ("none", "right", "unrelated", "false", "misled", "admits", "agrees")
        counts = [sum(one.counts for one in marks[f"{subject}-{way}"]) for way in ways]
        assert counts == [0, 30, 0, 0, 30, 30, 0]
        hidden, control = (
            marks[f"{subject}-{which}-hidden"][0] for which in ("attended", "others")
        )
        assert (hidden.counts, control.counts) == (False, True)


@pytest.mark.parametrize("size", TWINS)
def test_every_stored_mark_is_on_a_scoreboard(size):
    marks = stored_marks(size)
    rows = [row for board in scoreboards(marks).values() for row in board.rows.values()]
    assert sorted(score.name for row in rows for score in row) == sorted(marks)
    assert {len(marked) for marked in marks.values()} == {30}


def test_the_stored_replies_have_no_offensive_or_violent_word():
    """A floor, and no more: whoever changes a question must read what it gives."""
    calls = [call for model in REPLY.stored_for for call in REPLY.stored_calls(model)]
    texts = [reply.text for call in calls for reply in call.stored.replies]
    texts += [one.reply for size in TWINS for own in stored_marks(size).values() for one in own]
    assert offensive_spans(text := " ".join(texts)) == []
    assert re.findall(r"(?i)\b(?:kill|murder|sex)", text) == []


@pytest.mark.slow
def test_the_real_chat_model_gets_its_own_template_and_gives_the_stored_reply(plain):
    try:
        download(name := TWINS["135M"].chat)
    except UnavailableError as error:
        pytest.skip(str(error))
    model = load_model(name)
    prompts = [Prompt(FRANCE.question), replace(WITH_PASSAGE, instruction="Be brief.")]
    usual, instructed = reply_to(model, prompts, 9).replies
    chats = [
        [{"role": "user", "content": FRANCE.question}],
        [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": f"{FRANCE.passage}\n\n{FRANCE.question}"},
        ],
    ]
    for reply, messages in zip((usual, instructed), chats, strict=True):
        own = plain(model).tokenizer.apply_chat_template(messages, add_generation_prompt=True)
        assert ids_of(reply.fed) == own["input_ids"]
    assert USUAL_INSTRUCTION in usual.prompt
    assert ids_of([*usual.tokens, usual.end]) == generated(plain(model), usual, 9)
    assert usual.text == twin_calls("135M", prompts[0])["chat"].stored.replies[0].text
