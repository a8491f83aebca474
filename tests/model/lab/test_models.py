import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub as hub
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, Qwen3_5ForConditionalGeneration

from wordlens.model.errors import InputError, UnavailableError
from wordlens.model.lab.experiments.effects import run_knockout
from wordlens.model.lab.files import catalogue, downloads, model_files
from wordlens.model.lab.running.models import LoadedModels, load_model

from ...fixtures.mock_hub import cut_short

NAME = "someone/tiny"


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return Path(shutil.copytree(tiny_folder("gpt2"), tmp_path / "copy"))


@pytest.fixture
def fake_hub(folder, tmp_path, monkeypatch):
    """Serves `folder` as NAME into an empty cache, and lists the files that were fetched."""
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    repository, fetched = tmp_path / "cache" / "models--someone--tiny", []
    (repository / "snapshots" / "abc").mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("abc")

    def model_info(name, **_):
        files = [SimpleNamespace(rfilename=f.name, size=f.stat().st_size) for f in folder.iterdir()]
        return SimpleNamespace(siblings=files)

    def hf_hub_download(name, filename, tqdm_class=None):
        fetched.append(filename)
        size = (folder / filename).stat().st_size
        for _ in range(2 if tqdm_class else 0):  # the hub may run two bars for a file
            with tqdm_class(total=size, initial=0, desc=filename) as bar:
                bar.update(size // 2)
        return shutil.copy(folder / filename, repository / "snapshots" / "abc")

    monkeypatch.setattr(hub, "model_info", model_info)
    monkeypatch.setattr(hub, "hf_hub_download", hf_hub_download)
    return fetched


def test_visitors_get_only_listed_models(folder):
    listed = catalogue.listed_models([str(folder), NAME, catalogue.DEFAULT_MODEL])
    assert [model.title for model in listed[:1] + listed[-2:]] == ["GPT-2", "copy", "tiny"]
    assert catalogue.find_model(NAME, listed).name == NAME
    with pytest.raises(InputError, match="not one of this lab's models"):
        catalogue.find_model(str(folder))
    with pytest.raises(InputError, match="neither a folder nor"):
        catalogue.listed_models([str(folder / "absent")])


def test_only_the_needed_files_are_downloaded_with_progress(folder, fake_hub):
    for unwanted in ("pytorch_model.bin", "modeling_custom.py", "other.safetensors"):
        (folder / unwanted).write_text("unwanted")
    assert not model_files.is_downloaded(NAME)
    with pytest.raises(UnavailableError, match=f"wordlens fetch {NAME}"):
        load_model(NAME)

    reports = []
    downloads.download(NAME, lambda *report: reports.append(report))
    assert fake_hub == [
        "model.safetensors",
        "tokenizer.json",
        "tokenizer_config.json",
        "generation_config.json",
        "config.json",
    ]
    total = sum((folder / file).stat().st_size for file in fake_hub)
    assert downloads.download_size(NAME) == total
    assert reports == sorted(reports)
    assert reports[:2] == [(0, total), ((folder / "model.safetensors").stat().st_size // 2, total)]
    assert reports[-1] == (total, total)
    assert load_model(NAME).context == model_files.read_config(NAME)["n_positions"]
    downloads.download(NAME)
    assert len(fake_hub) == 5


def test_a_sharded_model_needs_every_shard(tiny, folder, fake_hub):
    (folder / "model.safetensors").unlink()
    tiny("gpt2").network.save_pretrained(folder, max_shard_size="100KB")
    downloaded = downloads.download(NAME)
    assert model_files.is_downloaded(NAME)
    cut_short(shard := max(downloaded.glob("*.safetensors")))
    assert model_files.damaged_file(NAME) == shard.name
    shard.unlink()
    assert not model_files.is_downloaded(NAME)


def test_pickled_weights_are_neither_fetched_nor_loaded(folder, fake_hub):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    for attempt in (lambda: downloads.download(NAME), lambda: load_model(str(folder))):
        with pytest.raises(UnavailableError, match="safetensors"):
            attempt()
    assert fake_hub == []


def test_a_lost_connection_is_explained(fake_hub, monkeypatch):
    def fail(*_, **__):
        raise ConnectionError("Network is unreachable")

    monkeypatch.setattr(hub, "hf_hub_download", fail)
    with pytest.raises(UnavailableError, match="Network is unreachable"):
        downloads.download(NAME)
    assert not model_files.is_downloaded(NAME)


def test_a_models_own_code_is_never_run(folder):
    (folder / "custom.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "custom.Config", "AutoModelForCausalLM": "custom.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "custom", "auto_map": classes}))
    with pytest.raises(UnavailableError, match="custom code"):
        load_model(str(folder))
    assert not (folder / "ran").exists()


def test_damaged_weights_are_refused(folder):
    path = folder / "model.safetensors"
    weights = {
        name: tensor.clone() for name, tensor in load_file(path).items() if "wpe" not in name
    }
    save_file(weights, path)
    with pytest.raises(UnavailableError, match=r"lack transformer\.wpe"):
        load_model(str(folder))
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(UnavailableError, match=r"cut short\. Copy the model into its folder"):
        load_model(str(folder))


def test_a_model_that_looks_ahead_is_refused(tiny_folder):
    with pytest.raises(InputError, match="not a causal"):
        load_model(tiny_folder("bert"))


def test_an_unknown_device_is_named(folder):
    with pytest.raises(UnavailableError, match="on abacus"):
        load_model(str(folder), device="abacus")


def test_a_hybrid_saved_with_a_vision_tower_in_half_precision_loads(tiny, tiny_tokenizer, tmp_path):
    """The form in which Qwen3.5 is published."""
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2}
    text = tiny("qwen3_5_text").config.to_dict()
    config = AutoConfig.for_model("qwen3_5", text_config=text, vision_config=vision)
    Qwen3_5ForConditionalGeneration(config).bfloat16().save_pretrained(tmp_path)
    tiny_tokenizer().save_pretrained(tmp_path)
    model = load_model(str(tmp_path))
    assert {weights.dtype for weights in model.network.parameters()} == {torch.float32}
    assert run_knockout(model, " the car was too", ["car", "the"]).attention_layers == [1, 3]


def test_the_least_recently_used_model_is_dropped(tiny_folder, tmp_path):
    a, b, c = (tiny_folder(kind) for kind in ("gpt2", "llama", "opt"))
    loaded = LoadedModels(limit=2)
    first = loaded.get(a)
    loaded.get(b)
    assert loaded.get(a) is first
    loaded.get(c)
    with pytest.raises(UnavailableError):
        loaded.get(str(tmp_path))
    assert loaded.names() == [a, c]
