"""The hub's own client, against a server that misbehaves."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from wordlens.model.errors import UnavailableError
from wordlens.model.lab.files.downloads import discard_unfinished, download
from wordlens.model.lab.files.model_files import is_downloaded
from wordlens.model.lab.passes.writing import write_tokens
from wordlens.model.lab.running.models import load_model

from ...fixtures.mock_hub import NAME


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
    with pytest.raises(UnavailableError, match="could not be had"):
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
