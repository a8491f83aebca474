"""Downloads from a page, through a real worker and the hub's own client."""

from ....fixtures.mock_hub import NAME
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
        assert "Stop downloading" in page(text) and f'value="{text}"' in page(text)
    assert client.delete(f"/api/lab/downloads/{job}").json()["state"] == "stopped"
    assert hub.unfinished() == []

    hub.cuts = True
    hub.flowing.set()
    start()
    eventually(lambda: ">Retry<" in page("my own words"))
    assert "could not be had from Hugging Face" in page("") and "data-polls" not in page("")

    hub.cuts = False
    start()
    eventually(lambda: client.get("/api/lab/models").json()["models"][-1]["downloaded"])
    assert hub.unfinished() == []
