import numpy as np
import pytest
import torch

from wordlens.model.lab.experiments.writing import write_tokens
from wordlens.model.lab.running.long_prompts import has_cache
from wordlens.model.lab.running.tokens import encode
from wordlens.model.lab.tokenizing.cutting import TRANSLATIONS
from wordlens.model.lab.tokenizing.spelling import in_running_text

PROMPT = "The car was too"
WITH_CACHE = [("gpt2", {}), ("qwen3_5_text", {}), ("llama", {"starts": True})]
WITH_CACHE += [("mistral", {"sliding_window": 4})]
WITHOUT_CACHE = [(kind, {}) for kind in ("mamba", "rwkv", "openai-gpt")]


def ids_of(written):
    return [token.id for token in written.tokens]


@pytest.mark.parametrize(("kind", "changes"), WITH_CACHE + WITHOUT_CACHE)
def test_at_temperature_0_it_writes_what_generate_does(tiny, plain, kind, changes):
    model = tiny(kind, **changes)
    start = torch.tensor([plain(model).ids(PROMPT)])
    expected = plain(model).network.generate(start, max_new_tokens=9, use_cache=False)
    assert ids_of(write_tokens(model, PROMPT, 9, 0)) == expected[0, start.shape[1] :].tolist()
    assert has_cache(model) == ((kind, changes) in WITH_CACHE)


@pytest.mark.parametrize(("kind", "changes"), WITH_CACHE)
def test_odds_and_attention_equal_a_plain_pass_over_the_whole_text(tiny, plain, kind, changes):
    model = tiny(kind, **changes)
    written, start = write_tokens(model, PROMPT, 8, 0.5, kept=[40, 41]), plain(model).ids(PROMPT)
    output = plain(model).network(torch.tensor([start + ids_of(written)]), output_attentions=True)
    attention = torch.cat(output.attentions).mean((0, 1))
    for at, token in enumerate(written.tokens, len(start) - 1):
        logits = output.logits[0, at]
        odds = (logits / 0.5).softmax(-1)
        assert token.probability == pytest.approx(logits.softmax(-1)[token.id].item(), rel=1e-3)
        assert token.odds == pytest.approx(odds[token.id].item(), rel=2e-3)
        assert token.start == pytest.approx(odds[odds > odds[token.id]].sum().item(), abs=1e-3)
        assert [rival.id for rival in token.candidates[:5]] == logits.topk(5).indices.tolist()
        np.testing.assert_allclose(token.attention, attention[at, : at + 1], atol=1e-3)


def test_top_k_and_top_p_leave_what_generate_samples_from(tiny, plain):
    model, settings = tiny("gpt2"), {"temperature": 0.8, "top_k": 9, "top_p": 0.6}
    (token,) = write_tokens(model, PROMPT, 1, **settings).tokens
    output = plain(model).network.generate(
        torch.tensor([plain(model).ids(PROMPT)]),
        max_new_tokens=1,
        do_sample=True,
        output_scores=True,
        return_dict_in_generate=True,
        **settings,
    )
    expected = output.scores[0][0].softmax(-1)
    assert token.cut.count == expected.count_nonzero() < 9
    for rival in token.candidates:
        assert rival.odds == pytest.approx(expected[rival.id].item(), rel=2e-3)


def test_the_cache_lets_each_token_be_read_once(tiny):
    model, read = tiny("gpt2"), []
    has_cache(model)
    table = model.network.get_input_embeddings()
    with table.register_forward_pre_hook(lambda _, inputs: read.append(inputs[0].numel())):
        written = write_tokens(model, PROMPT, 6)
    assert read == [len(written.prompt), 1, 1, 1, 1, 1]


def test_the_text_grows_as_it_is_written_and_never_changes(tiny):
    steps = [
        ids_of(written)
        for written in write_tokens.__wrapped__(tiny("gpt2"), PROMPT, 10, 1, 0, ())
        if written
    ]
    assert steps == [steps[-1][:count] for count in (4, 8, 10)]
    assert ids_of(write_tokens(tiny("gpt2"), PROMPT, 30, 1))[:10] == steps[-1]
    assert ids_of(write_tokens(tiny("gpt2"), PROMPT, 10, 1, seed=1)) != steps[-1]


def test_keeping_what_was_rolled_changes_nothing_and_another_pick_changes_the_rest(tiny):
    model = tiny("gpt2")
    free = ids_of(write_tokens(model, PROMPT, 10))
    assert ids_of(write_tokens(model, PROMPT, 10, kept=free[:4])) == free
    picked = write_tokens(model, PROMPT, 10, kept=[*free[:3], 77])
    assert (picked.tokens[3].id, picked.tokens[3].rolled) == (77, free[3])
    assert ids_of(picked)[4:] != free[4:]


def test_it_stops_at_its_closing_token_or_when_it_is_full(tiny):
    closed = write_tokens(tiny("gpt2"), PROMPT, kept=[50, 0, 51])
    assert (ids_of(closed), closed.ended, closed.first(1).ended) == ([50, 0], "end of text", None)
    full = write_tokens(tiny("gpt2", max_position_embeddings=12), PROMPT)
    assert (len(full.prompt) + len(full.tokens), full.ended) == (13, "context")


def test_a_character_of_several_tokens_is_written_once(tiny, plain):
    kept = plain(tiny("gpt2")).ids(" the猫")
    written = write_tokens(tiny("gpt2"), PROMPT, len(kept), kept=kept)
    assert "".join(in_running_text([token.text for token in written.tokens])) == " the猫"


@pytest.mark.parametrize("text", ["a 猫 👍🏽", "הכלב ראה חתול ושועל", *TRANSLATIONS.values()])
@pytest.mark.slow
def test_the_start_reads_as_it_was_typed(gpt2, text):
    assert "".join(in_running_text(encode(gpt2, text).tokens)) == text
