"""In a full hall other processes render students' pages, and nobody can tell the difference."""

from concurrent.futures import wait

import psutil
import pytest

from wordlens.app.rendering import shared_pages
from wordlens.app.routes import page_workers, showing
from wordlens.app.views.site import VIEWS

from ..classroom.visitors import KEY, Browser

pytestmark = pytest.mark.slow

ADDRESSES = [
    *(view.path for view in VIEWS if view.is_quick),
    *(
        "/attention?text=a+<b>cat</b>&experiment=tuned",
        "/write?text=she+was&n=2",
        "/word?word=hapy",
    ),
]


def test_workers_give_the_same_pages_and_the_server_manages_without_them(serve, home, monkeypatch):
    monkeypatch.setattr(shared_pages, "MOST_BYTES", 1)
    client = serve(public_url="http://localhost/7b", key=KEY)
    workers, phone = client.app.state.page_workers, Browser(client, Accept="text/html")
    phone.join()

    def pages():
        return [(reply.status_code, reply.text) for reply in map(phone.get, ADDRESSES)]

    in_a_class = pages()
    assert workers._pool is None

    monkeypatch.setattr(page_workers, "STUDENTS_IN_A_HALL", 1)
    phone.get("/attention")
    wait(workers._starting)
    here, check_address = [], showing.Page.check_address
    monkeypatch.setattr(
        showing.Page, "check_address", lambda page: here.append(page.path) or check_address(page)
    )
    assert pages() == in_a_class and here == []

    # What depends on the room, or on the teacher's own work, stays in the server.
    Browser(client, Authorization=f"Bearer {KEY}").submit("/room/writing", writing="any", tokens=3)
    assert phone.get("/write").status_code == 200
    assert phone.get("/attention", experiment="tiny").status_code == 404
    assert here == ["/write", "/attention"]

    psutil.Process(workers._starting[0].result()).kill()
    assert pages() == in_a_class
