"""The inbox's rows stay where they are while the teacher reads them."""

from bs4 import BeautifulSoup

from wordlens.app.classroom import room as rooms


def read(teacher, address):
    """Each row's text and whether it can still be shown, and the button above the rows."""
    page = BeautifulSoup(teacher.get(address).text, "html.parser")
    rows = [
        (row.select_one("p").text, not row.select_one("button").has_attr("disabled"))
        for row in page.select(".inbox form")
    ]
    return rows, page.select_one(".arrivals").text.strip()


def test_rows_keep_their_places_and_arrivals_wait(teacher, student, monkeypatch):
    ada, ben = student(), student()
    dropped, discarded, _ = (ada.post("send", text=text).json() for text in ("one", "two", "three"))
    cleared = ben.post("send", text="whale").json()
    address = str(teacher.get("/room/inbox").url)

    ada.post("send", text="four")
    teacher.submit(f"/room/inbox/{discarded['id']}", shown=False)
    assert read(teacher, address) == (
        [("one", False), ("two", False), ("three", True), ("whale", True)],
        "Add 1 new to the list",
    )
    assert read(teacher, "/room/inbox") == (
        [("three", True), ("whale", True), ("four", True)],
        "Nothing new has arrived",
    )

    monkeypatch.setattr(rooms, "PRESENT_SECONDS", -1)
    teacher.submit("/room/clear-idle")
    assert read(teacher, address)[0] == [(text, False) for text in ("one", "two", "three", "whale")]
    for gone in (dropped, cleared):
        assert teacher.submit(f"/room/inbox/{gone['id']}", shown=True).status_code == 404
    assert teacher.get("/api/room").json()["address"] is None


def test_a_list_from_the_last_class_takes_no_arrivals(teacher, student):
    for text in ("one", "two"):
        student().post("send", text=text)
    address = str(teacher.get("/room/inbox").url)
    teacher.submit("/room/empty")
    student().post("send", text="three")
    assert read(teacher, address) == ([], "Add 1 new to the list")
    assert str(teacher.get(f"{address}0").url) != f"{address}0"  # a moment that is still to come
