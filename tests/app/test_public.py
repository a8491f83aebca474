"""What releases promise to keep, and that the manual covers it."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from wordlens.app.classroom.facts import Facts
from wordlens.app.classroom.lesson_file import read_lesson
from wordlens.app.classroom.lesson_folders import open_lesson
from wordlens.app.views.site import FOR_LESSONS, VIEWS
from wordlens.model.api import Library

from ..fixtures import offered
from ..fixtures.samples import LABEL_FILE, designed_text

ROOT = Path(__file__).parents[2]
PROMISED = set((ROOT / "tests/fixtures/public-api.txt").read_text("utf-8").splitlines())


def doc(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def code_spans(text):
    return re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.S))


def operations_named_in(text):
    return {span for span in code_spans(text) if re.fullmatch(r"[A-Z]+ /[^\s?]*", span)}


def documented_methods():
    (row,) = re.findall(r"^\| `Library` \|(.*)", doc("python"), re.M)
    for name in code_spans(row):
        yield from offered.signature_lines(f"Library.{name}", getattr(Library, name))


def documented_reply_fields():
    """Those that are named in the same paragraph or table row as their route.

    Where several fields of a reply have the name, the manual means the least deeply nested.
    """
    for passage in re.split(r"\n\n|\n(?=\|)", doc("api")):
        prose = [span for span in code_spans(passage) if "/" not in span]
        for operation in operations_named_in(passage) & offered.operations().keys():
            paths = offered.reply_lines(operation)
            for name in re.findall(r"\w+", " ".join(prose)):
                depths = {line: len(path) for line, path in paths.items() if path[-1] == name}
                yield from (line for line in depths if depths[line] == min(depths.values()))


def test_all_that_was_promised_is_still_there():
    found = {*offered.command_lines(), *offered.python_lines(), *offered.page_lines()}
    found.update(documented_methods())
    for operation in offered.operations():
        found.update(offered.request_lines(operation), offered.reply_lines(operation))
    assert sorted(PROMISED - found) == [], "This would break programs that use a release."


def test_all_that_the_manual_shows_is_promised():
    """The tests below hold the manual to every command, route, Python name and lesson view."""
    documented = {*offered.command_lines(), *offered.python_lines(), *offered.operations()}
    documented.update(documented_methods(), documented_reply_fields())
    documented.update(line for line in offered.page_lines() if line.split()[1] in FOR_LESSONS)
    assert "\n".join(sorted(documented - PROMISED)) == "", "Add these to public-api.txt."


def test_every_command_flag_and_variable_is_documented():
    for command, flags in offered.commands().items():
        section = doc("cli").split(f"## wordlens {command}\n")[1].split("\n## ")[0]
        assert [flag for flag in flags if flag != "--home" and f"`{flag}`" not in section] == []
    files = [file for folder in ("app", "model") for file in (ROOT / folder).rglob("*.py")]
    variables = re.findall(r"WORDLENS_\w+", "".join(file.read_text("utf-8") for file in files))
    assert "WORDLENS_HOME" in variables
    assert [name for name in variables if f"`{name}`" not in doc("cli")] == []
    build_arguments = re.findall(r"ARG (\w+)", (ROOT / "Dockerfile").read_text())
    assert [name for name in build_arguments if f"`{name}`" not in doc("hosting")] == []


def test_the_manual_names_every_route_in_full_and_no_other():
    assert operations_named_in(doc("api")) - {"GET /openapi.json"} == set(offered.operations())


def test_every_python_name_is_documented():
    names = (name for module in offered.MODULES for name in import_module(module).__all__)
    assert [name for name in names if f"`{name}`" not in doc("python")] == []


def test_the_lesson_manual_names_every_figure(reference, word_class):
    facts = Facts(reference, word_class)
    documented = re.findall(r"`\{([\w.-]+)", doc("teaching"))
    assert [name for name in [*facts.figures, *facts.look_ups] if name not in documented] == []


def test_the_lesson_manuals_examples_open(tmp_path):
    example, with_a_sentence = re.findall(r"```toml\n(.*?)```", doc("teaching"), re.S)
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/example.toml").write_text(example, "utf-8")
    (screen,) = open_lesson(Library(tmp_path), "example").screen
    assert screen.correct in screen.options
    lesson = read_lesson(with_a_sentence, Library(tmp_path))
    assert lesson.query_of(lesson.screen[0], "my cat")["text"] == ["my cat"]


def test_the_manuals_list_the_views_as_they_are_declared():
    def listed(names):
        return ", ".join(f"`{name}`" for name in names)

    def row(view):
        parameters = listed(parameter.name for parameter in view.parameters)
        return f"| `{view.path}` | {parameters} | {listed(view.parts)} |"

    assert re.findall(r"^\| `/.*", doc("teaching"), re.M) == list(map(row, FOR_LESSONS.values()))
    rows = {f"| {view.section.name} | {view.section.question} |" for view in VIEWS if view.section}
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [row for row in rows if row not in readme] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in target.read_text("utf-8").lower(), heading


def test_the_python_manual_runs(tmp_path, monkeypatch, offline):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORDLENS_HOME", str(tmp_path))
    Path("book.txt").write_text(designed_text(), "utf-8")
    Path("animals.csv").write_text(LABEL_FILE, "utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", doc("python"), re.S)), {})
    assert Path("vectors.txt").read_text("utf-8").startswith("26 64\n")
    assert Library().labels(Library().open("notebook")).classes == ("ort", "tier")


def test_the_first_page_needs_no_heavy_import():
    script = """
import sys
from fastapi.testclient import TestClient
from wordlens.app.api import create_app
assert TestClient(create_app(), base_url="http://localhost").get("/").status_code == 200
print(sorted({"torch", "sklearn", "transformers", "nltk", "umap", "scipy"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
