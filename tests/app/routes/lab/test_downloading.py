"""Downloads from a page, through a real worker and the hub's own client."""

import shutil

from wordlens.app.cli import main
from wordlens.model.lab.files.catalogue import DEFAULT_ENCODER, DEFAULT_MODEL
from wordlens.model.lab.files.downloads import download
from wordlens.model.lab.files.model_files import is_downloaded

from ....fixtures.mock_hub import NAME, cut_short
from ....fixtures.pages import soup
from ....fixtures.processes import eventually


def test_a_download_stays_in_sight_and_can_be_stopped_and_retried(hub, serve):
    client = serve(models=(NAME,))

    def page(text):
        return client.get("/lab", params={"model": NAME, "text": text}).text

    def start():
        return client.post("/api/lab/downloads", json={"model": NAME}).json()["id"]

    job = start()
    hub.half_way()
    for text in ("my own words", "", "too long " * 99):
        assert "Stop downloading" in page(text) and f"{text}</textarea>" in page(text)
    assert client.delete(f"/api/lab/downloads/{job}").json()["state"] == "stopped"
    assert hub.unfinished() == []

    hub.cuts = True
    hub.flowing.set()
    start()
    eventually(lambda: ">Retry<" in page("my own words"))
    assert "was cut short" in page("") and "data-polls" not in page("")

    hub.cuts = False
    start()
    eventually(lambda: client.get("/api/lab/models").json()["models"][-1]["downloaded"])
    assert hub.unfinished() == []


def test_a_damaged_model_is_downloaded_again_from_its_page(hub, serve, jobs_at_once):
    hub.flowing.set()
    cut_short(download(NAME) / "config.json")
    client = serve(models=(NAME,))
    notice = soup(client.get("/lab", params={"model": NAME})).select_one(".missing")
    assert "config.json is damaged or cut short" in notice.text
    assert notice.button.text == "Download it again"
    for route in ("heads", "anatomy"):
        assert "wordlens fetch" in client.get(f"/api/lab/{route}", params={"model": NAME}).text
    client.post(notice["hx-post"], data={"model": NAME}, follow_redirects=False)
    assert is_downloaded(NAME)


def test_a_damaged_folder_is_not_offered_a_download(serve, tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder("gpt2"), tmp_path / "own")
    cut_short(folder / "model.safetensors")
    page = serve(models=(str(folder),)).get("/lab", params={"model": str(folder)})
    notice = soup(page).select_one(".missing")
    assert "copied into its folder again" in notice.text and notice.button is None


def test_check_notices_damaged_models_and_fetch_mends_them(hub, command, monkeypatch):
    monkeypatch.setattr("wordlens.model.text.nltk_data.require", lambda *_: None)
    monkeypatch.setattr("wordlens.app.cli.readiness.checked_lessons", lambda services: [])
    hub.flowing.set()
    models = (DEFAULT_MODEL, DEFAULT_ENCODER)
    for name in models:
        cut_short(download(name) / "model.safetensors")
    printed = command("check", "--port", 0)[1]
    assert "note GPT-2 is damaged" in printed and f"“wordlens fetch {DEFAULT_ENCODER}”" in printed
    assert main(["fetch", *models]) == 0
    assert all(map(is_downloaded, models))
