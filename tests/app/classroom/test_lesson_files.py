"""A teacher's slips in saving a lesson, and in its TOML."""

import html
import re

import pytest

from wordlens.app.classroom.lesson_file import read_lesson
from wordlens.app.classroom.lesson_folders import SHIPPED_FOLDER, SHIPPED_LESSONS
from wordlens.app.cli.readiness import check_readiness
from wordlens.model.errors import InputError
from wordlens.model.storage.library import SHIPPED_ONLY, Library

from .visitors import KEY

LESSON = '''\
# It's a "comment [
title = "Mine"
summary = 'Short'

[[screen]]
title = "First"
text = """
A screen begins like this,\u2028with no quotation marks:
[[screen]]
minutes = 3
and so on."""
options = [
  "a",
  "b",
]
reveal = """So."""

[[screen]]
title = "Second"
minutes = 2
notes = \'\'\'Last.\'\'\'
'''


def fault(text):
    with pytest.raises(InputError) as refusal:
        read_lesson(text, SHIPPED_ONLY)
    return str(refusal.value)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('title = "Mine"', "", "Line 1: The lesson has no title of its own"),
        (LESSON[LESSON.index("[[") :], "", "Line 1: No screen was found"),
        (LESSON[LESSON.index("[[") :], '[screen]\ntitle = "x"', "Line 5: No screen was found"),
        ("minutes = 2", 'summary = "x"', "Line 20: “summary” is about the whole lesson"),
        ("summary =", "notes =", "Line 3: “notes” belongs to a screen"),
        ('title = "Second"', "", "Line 18: “title” is missing from this screen"),
        ("minutes = 2", '"minutes" = "soon"', "Line 20: “minutes” cannot be used"),
        ('[[screen]]\ntitle = "Second"', 'title = "x"', "Line 18: This key was already given"),
        ('so on."""', "so on.", 'Line 7: The text that begins here with """ is never closed'),
        ('so on."""', 'so on."', 'Line 7: The text that begins here with """'),
        ('so on."""', "so on.”””", 'Line 7: The text that begins here with """'),
        ('So."""', "So.", 'Line 16: The text that begins here with """'),
        ("Last.'''", "Last.", "Line 21: The text that begins here with '''"),
        ("'Short'", "'Short", "Line 3: The text that begins with ' is not closed"),
        ('"Second"', '"Second”', 'Line 19: The text that begins with " is not closed'),
        ('"Second"', '"Two\nlines"', 'several lines between """ and """'),
        ('"Second"', "“It's”", "Line 19: This value cannot be read"),
        ('"Second"', '"The word "light"', "Line 19: Something follows the end of this value"),
        ('"b",\n]', '"b",', "Line 12: The [ on this line is never closed"),
        ("notes = '''Last.'''", 'table = [["a"]', "Line 21: The [ on this line is never closed"),
        ("minutes = 2", "minutes =\xa02", "Line 20: There is a no-break space"),
        ("# It's", "```toml\n#", "Line 1: A line begins with a key"),
        ('"a",', '"a"', "Line 14: A list is written"),
    ],
)
def test_a_slip_is_given_its_true_cause_and_line(line_end, right, wrong, said):
    assert said in fault(LESSON.replace(right, wrong).replace("\n", line_end))


@pytest.mark.parametrize("name", [name for name in SHIPPED_LESSONS if name != "tour"])
def test_each_long_text_of_a_shipped_lesson_is_found_when_left_open(name):
    text = (SHIPPED_FOLDER / f"{name}.toml").read_text("utf-8")
    long_texts = list(re.finditer(r'""".*?"""', text, re.DOTALL))
    assert long_texts
    for long_text in long_texts:
        line = text.count("\n", 0, long_text.start()) + 1
        said = fault(text[: long_text.end() - 3] + text[long_text.end() :])
        assert said.startswith(f'Line {line}: The text that begins here with """')


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "home/lessons").mkdir(parents=True)
    return tmp_path / "home/lessons"


def test_a_lesson_opens_with_the_ending_that_an_editor_gave_it(serve, folder):
    files = {"Mine": "Mine.TOML", "ours": "ours.toml.txt", "nouns": "nouns.Toml.TXT"}
    for name, file in files.items():
        (folder / file).write_text(LESSON.replace("First", f"First of {name}"), "utf-8")
    (folder / "broken.toml.txt").write_text("title = ")
    client = serve()
    for name in files:
        assert f"First of {name}" in client.get(f"/lessons/{name}").text
    assert 'filename="ours.toml"' in client.get("/lessons/ours/file").headers["content-disposition"]
    assert "broken.toml.txt is broken. Line 1" in client.get("/lessons/broken").text


def test_whatever_else_is_in_the_folder_is_named_to_the_teacher(serve, folder, loopback_only):
    unread = ["a.txt", "b", "c.toml.rtf", "d.docx", "mine.toml.txt", "term 1"]
    for file in [*unread[:-1], "mine.toml", "mine.toml~", "mine.toml.bak", "Thumbs.db"]:
        (folder / file).write_text(LESSON.replace("First", f"From {file}."), "utf-8")
    (folder / "term 1").mkdir()
    client, key = serve(classroom=True, key=KEY), {"Authorization": f"Bearer {KEY}"}
    assert "From mine.toml." in client.get("/lessons/mine").text
    checked = check_readiness(Library(folder.parent), 0)
    note = next(finding for finding in checked if not finding.passed)
    assert not note.essential
    for said in (client.get("/lessons", headers=key).text, note.text):
        assert re.findall("“([^“]+)” is not read as a lesson", html.unescape(said)) == unread
        assert "“mine.toml” is read in its place" in said
    assert "a.txt" not in client.get("/lessons").text + client.get("/api/lessons").text
