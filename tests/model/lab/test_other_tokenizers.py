from tokenizers import Tokenizer, models, pre_tokenizers, processors

from wordlens.model.lab.files.catalogue import added_model
from wordlens.model.lab.tokenizing.other_tokenizers import compare_tokenizers, tokenizer_files


def word_pieces():
    names = ["[UNK]", "[CLS]", "[SEP]", "cat", "##s", "sat"]
    tokenizer = Tokenizer(models.WordPiece({name: id for id, name in enumerate(names)}))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.add_special_tokens(names[:3])
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return tokenizer


def saved(folder, content):
    folder.mkdir()
    if content is not None:
        (folder / "tokenizer.json").write_text(content, "utf-8")
    return added_model(str(folder))


def test_each_tokenizer_appears_once_and_cuts_just_what_was_typed(tmp_path):
    padded = word_pieces()
    padded.enable_truncation(3)
    padded.enable_padding(length=20)
    contents = {"padded": padded.to_str(), "plain": word_pieces().to_str()}
    contents |= {"cut short": padded.to_str()[:50], "empty": "{}", "missing": None}
    listed = [saved(tmp_path / name, content) for name, content in contents.items()]
    comparison = compare_tokenizers("cats sat 猫 [SEP]", tokenizer_files(listed))
    gpt2, own = comparison.tokenizers
    assert (gpt2.models, gpt2.vocabulary) == (["GPT-2"], 50_257)
    assert (own.models, own.vocabulary) == (["padded", "plain"], 6)
    assert [token.text for token in own.tokens] == ["cat", "s", " sat", " 猫 (unknown)", " [SEP]"]
    assert [token.id for token in own.tokens] == [3, 4, 5, 0, 2]
    assert comparison.unreadable == ["cut short", "empty"]
