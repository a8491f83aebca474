"""Models that look both ways."""

import numpy as np
import pytest
import torch

from wordlens.model.errors import InputError
from wordlens.model.lab import api
from wordlens.model.lab.experiments.heads import open_head, run_heads, same_sight
from wordlens.model.lab.files.catalogue import listed_models

TEXT = "The [MASK] was too big"


def test_heads_show_the_added_tokens_and_attend_to_later_ones(encoder, plain):
    result, weights = run_heads(encoder, TEXT)
    expected = torch.cat(plain(encoder).run(TEXT, output_attentions=True).attentions)
    np.testing.assert_allclose(weights, expected, atol=1e-5)
    assert "".join(result.tokens) == f"[CLS]{TEXT}[SEP]"
    assert result.looks_ahead and np.triu(weights, 1).sum() > 1
    assert result.uniform.following == pytest.approx(1 / len(result.tokens))


@pytest.mark.parametrize("text", ["So it was too big", "The ___ or the ___ said it was too big"])
def test_it_sees_the_words_after_it_only_in_an_encoder(encoder, tiny, text):
    both_ways, one_way = (api.head_maps(model, text) for model in (encoder, tiny("gpt2")))
    sight = open_head(both_ways, position=both_ways.scores.tokens.index(" it")).sight
    blind = same_sight(sight, both_ways.scores, one_way)
    assert sight.tokens[sight.position] == blind.tokens[blind.position] == " it"
    assert (sight.later > 0.1, blind.later) == (True, 0)


def test_an_encoders_heads_open_on_a_pronoun(encoder):
    sight = open_head(api.head_maps(encoder, "So it was too big")).sight
    assert sight.tokens[sight.position] == " it"


def test_the_blank_is_filled_as_by_a_plain_pass_with_and_without_what_follows(encoder, plain):
    result, direct = api.fill_blank(encoder, "The ___ was too big"), plain(encoder)
    blank = direct.ids(TEXT).index(direct.tokenizer.mask_token_id)
    seen = torch.ones(1, len(direct.ids(TEXT)))
    seen[:, blank + 1 : -1] = 0
    for guesses, options in ((result.top, {}), (result.without_later, {"attention_mask": seen})):
        odds, ids = direct.run(TEXT, **options).logits[0, blank].softmax(-1).topk(10)
        assert [guess.id for guess in guesses] == ids.tolist()
        np.testing.assert_allclose([guess.probability for guess in guesses], odds, rtol=1e-3)
    assert result.top != result.without_later


def test_each_layers_guess_is_its_state_at_the_blank_through_the_models_own_ending(tiny, plain):
    model = tiny("bert", encoder=True)
    result, direct = api.run_layers(model, TEXT), plain(model)
    states = torch.cat(direct.run(TEXT, output_hidden_states=True).hidden_states)
    expected = direct.network.cls(states[:, result.position]).topk(5).indices.tolist()
    assert [[guess.id for guess in layer.top] for layer in result.layers] == expected
    assert result.tokens[result.position].strip() == "[MASK]"
    assert "".join(api.run_layers(model, "The big").tokens) == "[CLS]The big [MASK].[SEP]"


@pytest.mark.parametrize("typed", ["<mask>", "<MASK>", "[MASK]", "___"])
@pytest.mark.parametrize(("kind", "mask"), [("bert", "[MASK]"), ("roberta", "<mask>")])
def test_every_encoder_takes_every_spelling_of_a_blank(tiny, kind, mask, typed):
    model, text = tiny(kind, encoder=True, mask=mask), f"The {typed} was far too big for us"
    filled, layers = api.fill_blank(model, text), api.run_layers(model, text)
    sight = open_head(api.head_maps(model, text)).sight
    assert filled.tokens[filled.position] == f" {mask}"
    assert layers.tokens == filled.tokens
    assert layers.position == sight.position == filled.position


def test_a_text_with_a_models_own_unusual_blank_gets_no_second_one(tiny):
    result = api.run_layers(tiny("bert", encoder=True, mask="<|gap|>"), "The <|gap|> was big")
    assert result.tokens[result.position] == " <|gap|>"


@pytest.mark.parametrize(("text", "count"), [("No blank", "none"), ("___ and [mask]", "2")])
def test_there_must_be_one_blank(encoder, text, count):
    with pytest.raises(InputError, match=f"the text has {count}"):
        api.fill_blank(encoder, text)


@pytest.mark.parametrize(
    "experiment",
    [
        lambda model: api.write_tokens(model, "The car"),
        lambda model: api.run_pair(model, api.PAIRS[0]),
        lambda model: api.run_knockout(model, "The car", ["car", "the"]),
        lambda model: api.run_ablation(model, "The car", ["car", "the"]),
        lambda model: api.run_order(model, "The car was big"),
        api.run_induction,
    ],
)
def test_what_needs_a_next_word_refuses_an_encoder(tiny, experiment):
    with pytest.raises(InputError, match="does not guess the next word"):
        experiment(tiny("bert", encoder=True))


def test_an_added_model_is_offered_for_what_its_config_allows(tiny_folder):
    folders = [tiny_folder("gpt2"), tiny_folder("llama"), tiny_folder("bert", encoder=True)]
    abilities = ("next word", "position table", "blank")
    assert [list(filter(model.can, abilities)) for model in listed_models(folders)[-3:]] == [
        ["next word", "position table"],
        ["next word"],
        ["blank"],
    ]
