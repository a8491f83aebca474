"""Where the class is, and which lesson it is in the middle of."""


def test_a_page_turn_that_arrives_after_a_later_one_is_ignored(teacher):
    def address_after(address, tab, turn):
        return teacher.post("show", address=address, tab=tab, turn=turn).json()["address"]

    teacher.post("lead", tab="laptop")
    assert address_after("/probe", "laptop", 8) == address_after("/word", "laptop", 7) == "/probe"
    assert teacher.get("/api/room").json()["moved_by"] == "laptop"
    teacher.post("lead", tab="tablet")  # whose clock is behind the laptop's
    assert address_after("/word", "tablet", 2) == "/word"
    assert teacher.post("show", address="/probe").json()["moved_by"] is None
