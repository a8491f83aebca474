"""The hub's own client, against a server that misbehaves."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from wordlens.model.errors import UnavailableError
from wordlens.model.lab.experiments.writing import write_tokens
from wordlens.model.lab.files.downloads import discard_unfinished, download
from wordlens.model.lab.files.model_files import is_downloaded
from wordlens.model.lab.running.models import load_model

from ...fixtures import mock_hub
from ...fixtures.mock_hub import NAME, cut_short


@pytest.mark.parametrize(
    ("code", "message"), [("GatedRepo", "is gated.*Ask for access"), ("RepoNotFound", "no public")]
)
def test_a_refusal_names_its_cause(hub, code, message):
    hub.refusal = (401, {"X-Error-Code": code})
    with pytest.raises(UnavailableError, match=message):
        download(NAME)


def test_a_download_that_is_cut_short_leaves_nothing_and_can_be_tried_again(hub):
    hub.cuts = True
    hub.flowing.set()
    with pytest.raises(UnavailableError, match=r"download of .* was cut short"):
        download(NAME)
    assert (hub.unfinished(), is_downloaded(NAME)) == ([], False)
    hub.cuts = False
    download(NAME)
    assert is_downloaded(NAME)


def test_tidying_spares_a_download_that_is_under_way(hub):
    with ThreadPoolExecutor(1) as pool:
        downloading = pool.submit(download, NAME)
        (growing,) = hub.half_way()
        growing.with_name("killed.1234.incomplete").touch()
        discard_unfinished(NAME)
        left = hub.unfinished()
        hub.flowing.set()
    assert left == [growing]
    assert downloading.result().is_dir() and is_downloaded(NAME)


def stops_at(token):
    return write_tokens(load_model(NAME), "The car", 2, kept=[token, 50]).ended == "end of text"


def test_writing_stops_at_every_end_token_that_the_models_files_name(hub):
    hub.flowing.set()
    hub.files["generation_config.json"] = json.dumps({"eos_token_id": [70, 71]}).encode()
    download(NAME)
    named_in_config = 0
    assert all(map(stops_at, (70, 71, named_in_config))) and not stops_at(72)


def test_a_model_without_its_end_tokens_works_offline_and_gets_them_when_online(hub):
    hub.flowing.set()
    del hub.files["generation_config.json"]
    download(NAME)
    hub.files["generation_config.json"] = json.dumps({"eos_token_id": 70}).encode()
    hub.refusal = (403, {})
    download(NAME)
    assert stops_at(0) and not stops_at(70)
    hub.refusal = None
    download(NAME)
    assert stops_at(70)


def test_a_whole_model_stays_whole_when_the_hub_has_a_newer_one(hub, monkeypatch):
    hub.flowing.set()
    del hub.files["generation_config.json"]
    hub.files["part.safetensors"] = hub.files.pop("model.safetensors")
    hub.files["model.safetensors.index.json"] = b'{"weight_map": {"wte": "part.safetensors"}}'
    folder = download(NAME)
    monkeypatch.setattr(mock_hub, "COMMIT", "d" * 40)
    assert download(NAME) == folder and is_downloaded(NAME)


@pytest.mark.parametrize("is_link", [True, False])  # Windows keeps copies instead
@pytest.mark.parametrize(
    "file", ["model.safetensors", "tokenizer.json", "tokenizer_config.json", "config.json"]
)
def test_a_cached_file_that_is_cut_short_is_named_and_downloaded_again(hub, file, is_link):
    hub.flowing.set()
    cached = download(NAME) / file
    if not is_link:
        cached.resolve().replace(cached)
    cut_short(cached)
    assert not is_downloaded(NAME)
    with pytest.raises(UnavailableError, match=f"{file} is damaged.*“wordlens fetch {NAME}”"):
        load_model(NAME)
    hub.sent.clear()
    download(NAME)
    assert hub.sent == [file] and cached.read_bytes() == hub.files[file] and is_downloaded(NAME)


def test_a_plain_list_of_tokens_is_checked_against_its_checksum(hub):
    hub.flowing.set()
    del hub.files["tokenizer.json"]
    hub.files["vocab.txt"] = b"one\ntwo\n"
    cut_short(download(NAME) / "vocab.txt")
    assert not is_downloaded(NAME)
    assert (download(NAME) / "vocab.txt").read_bytes() == b"one\ntwo\n"


def test_damage_to_a_file_that_loading_never_reads_does_no_harm(hub):
    hub.flowing.set()
    hub.files |= {"vocab.json": b'{"one": 0}', "merges.txt": b"o n\n"}
    for file in ("vocab.json", "merges.txt"):
        cut_short(download(NAME) / file)
    assert is_downloaded(NAME) and stops_at(0)


def test_a_file_that_is_damaged_on_the_hub_is_said_to_be(hub):
    hub.flowing.set()
    hub.files["config.json"] = b"{"
    with pytest.raises(UnavailableError, match=r"config\.json .* arrived damaged"):
        download(NAME)


SIGN_IN_PAGES = {
    "at once": lambda method, path: 200,
    "by a redirect": lambda method, path: 302,
    "with its own status": lambda method, path: 511,
    "after the listing": lambda method, path: "/resolve/" in path and 200,
    "by a redirect after the listing": lambda method, path: "/resolve/" in path and 302,
    "in place of a file": lambda method, path: method == "GET" and "/resolve/" in path and 200,
}


@pytest.mark.parametrize("when", SIGN_IN_PAGES)
def test_a_sign_in_page_is_explained_and_never_kept(hub, when):
    hub.flowing.set()
    hub.signs_in = SIGN_IN_PAGES[when]
    with pytest.raises(UnavailableError, match=r"Wi-Fi.*sign"):
        download(NAME)
    assert not any(b"Wi-Fi" in file.read_bytes() for file in hub.cache.rglob("blobs/*"))
    hub.signs_in = lambda method, path: None
    download(NAME)
    assert is_downloaded(NAME)
