"""Where the class is, and which lesson it is in the middle of."""

from bs4 import BeautifulSoup

from wordlens.app.classroom import room as rooms

from .visitors import KEY, Browser

WITH_KEY = {"Authorization": f"Bearer {KEY}"}


def test_a_page_turn_that_arrives_after_a_later_one_is_ignored(teacher):
    def address_after(address, tab, turn):
        return teacher.post("show", address=address, tab=tab, turn=turn).json()["address"]

    teacher.post("lead", tab="laptop")
    assert address_after("/probe", "laptop", 8) == address_after("/word", "laptop", 7) == "/probe"
    assert teacher.get("/api/room").json()["moved_by"] == "laptop"
    teacher.post("lead", tab="tablet")  # whose clock is behind the laptop's
    assert address_after("/word", "tablet", 2) == "/word"
    assert teacher.post("show", address="/probe").json()["moved_by"] is None


def way_back(teacher):
    """The link on the question that the room is looking at."""
    page = teacher.get(teacher.get("/api/room").json()["address"])
    link = BeautifulSoup(page.text, "html.parser").select_one(".turning a")
    return link.text, link["href"]


def test_a_question_of_ones_own_leads_back_to_where_the_class_was(serve):
    def ask():
        teacher.submit("/room/ask", question="Ready?", lines="Yes\nNo")

    teacher = Browser(serve(public_url="http://localhost/7b", key=KEY), **WITH_KEY)
    ask()
    assert way_back(teacher) == ("Back to the join screen", "/7b/room")
    teacher.post("show", address="/7b/word?word=light")
    ask(), ask()
    assert way_back(teacher) == ("Back to the last page", "/7b/word?word=light")
    teacher.post("show", address="/7b/lessons/small?screen=3&state=real%3D1")
    teacher.post("show", address="/7b/probe")
    ask()
    assert way_back(teacher) == ("Back to the lesson", "/7b/lessons/small?screen=3&state=real%3D1")
    address = teacher.get("/api/room").json()["address"]
    assert "Back to the lesson" not in Browser(teacher.client).get(address).text
    assert teacher.get(f"{address}&back=//other.example").status_code == 422


def test_the_way_back_from_a_question_outlasts_a_restart(teacher):
    teacher.post("show", address="/lessons/small?screen=3")
    teacher.post("ask", question="Ready?", options=["Yes", "No"])
    restarted = rooms.Room()
    restarted.resume(teacher.client.app.state.services.room.saved())
    assert restarted.presentation.lesson_place == "/lessons/small?screen=3"
