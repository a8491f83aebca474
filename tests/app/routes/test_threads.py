"""A slow page holds up nobody else."""

import threading
from concurrent.futures import ThreadPoolExecutor

from wordlens.app.routes.words import probe


def test_others_are_answered_while_a_page_takes_long(serve, monkeypatch):
    client, begun, may_end, examine = (
        serve(),
        threading.Event(),
        threading.Event(),
        probe.examine_probe,
    )

    def slowly(*arguments):
        begun.set()
        assert may_end.wait(20)
        return examine(*arguments)

    monkeypatch.setattr(probe, "examine_probe", slowly)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(client.get, "/probe")
        assert begun.wait(20)
        assert client.get("/attention").status_code == 200
        assert not slow.done()
        may_end.set()
        assert slow.result().status_code == 200
