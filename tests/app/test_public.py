"""What releases promise to keep, and that the manual covers it."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from wordlens.app.api import Settings, create_app
from wordlens.app.classroom.facts import Facts
from wordlens.app.classroom.lesson_file import read_lesson
from wordlens.app.views.site import FOR_LESSONS, VIEWS
from wordlens.model.api import Library

from ..fixtures.offered import MODULES, commands, offered
from ..fixtures.samples import LABEL_FILE, designed_text

ROOT = Path(__file__).parents[2]
PROMISED = ROOT / "tests/fixtures/public-api.txt"


def doc(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def routes():
    return create_app(Settings()).openapi()["paths"]


def test_all_that_was_promised_is_there_and_all_that_is_there_is_listed():
    promised, found = set(PROMISED.read_text("utf-8").splitlines()), set(offered())
    assert sorted(promised - found) == [], "This would break programs that use a release."
    assert sorted(found - promised) == [], f"Add these to {PROMISED.name}."


def test_every_command_flag_and_variable_is_documented():
    for command, flags in commands().items():
        section = doc("cli").split(f"## wordlens {command}\n")[1].split("\n## ")[0]
        assert [flag for flag in flags if flag != "--home" and f"`{flag}`" not in section] == []
    source = "".join(
        file.read_text("utf-8") for it in ("app", "model") for file in (ROOT / it).rglob("*.py")
    )
    settings = re.findall(r"WORDLENS_\w+", source) + re.findall(
        r"ARG (\w+)", (ROOT / "Dockerfile").read_text()
    )
    assert [name for name in settings if f"`{name}`" not in doc("cli")] == []


def test_every_route_and_python_name_is_documented():
    short = (re.sub(r"^/api/(experiments/\{name\}|lab|room)(?=/)", "", path) for path in routes())
    assert [path for path in short if f"{path}`" not in doc("api")] == []
    names = (name for module in MODULES for name in import_module(module).__all__)
    assert [name for name in names if f"`{name}`" not in doc("python")] == []


def test_the_lesson_manual_is_complete_and_its_example_opens(reference, word_class):
    facts = Facts(reference, word_class)
    assert [
        it for it in [*facts.figures, *facts.look_ups] if f"`{{{it}" not in doc("teaching")
    ] == []
    (example,) = re.findall(r"```toml\n(.*?)```", doc("teaching"), re.S)
    (screen,) = read_lesson(example, lambda name: facts).screen
    assert screen.correct in screen.options


def test_the_manuals_list_the_views_as_they_are_declared():
    def listed(names):
        return ", ".join(f"`{name}`" for name in names)

    rows = [
        f"| `{view.path}` | {listed(it.name for it in view.parameters)} | {listed(view.parts)} |"
        for view in FOR_LESSONS.values()
    ]
    assert re.findall(r"^\| `/.*", doc("teaching"), re.M) == rows
    sections = {view.section for view in VIEWS if view.section}
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [it.name for it in sections if f"| {it.name} | {it.question} |" not in readme] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=lambda it: it.name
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
