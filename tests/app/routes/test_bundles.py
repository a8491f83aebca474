"""Bundles, by the command line, the API and the pages."""

import json

import pytest
from bs4 import BeautifulSoup

from wordlens.app.api import export_files
from wordlens.app.cli.arguments import main
from wordlens.model.api import InputError, Library, import_bundle
from wordlens.model.storage.sharing import share

from ...fixtures.bundles import (
    EXPERIMENT,
    SPACE,
    changed,
    files_of,
    with_new_checksums,
    zip_of,
)
from ...fixtures.vector_files import glove

WHOLE = SPACE.read_bytes()


def upload(client, content, **fields):
    return client.post("/api/spaces", data=fields, files={"file": ("download (1).zip", content)})


@pytest.fixture(params=["api", "command line"])
def bring(request, tmp_path, serve, command, jobs_at_once):
    """Imports a file of this content, and gives the message if that is refused."""

    def by_api(content, metadata=None, **fields):
        files = {"file": ("sent.txt", content)} | ({"metadata": metadata} if metadata else {})
        reply = serve().post("/api/spaces", data=fields, files=files).json()
        return reply.get("detail") or reply["error"]

    def by_command(content, **fields):
        (file := tmp_path / "sent.txt").write_bytes(content)
        options = (f"--{key}={value}" for key, value in fields.items())
        status, _, errors = command("import", file, *options)
        return errors if status else None

    return by_api if request.param == "api" else by_command


def test_the_report_is_the_same_on_the_other_machine(command, home, tmp_path, capsys):
    status, printed, remarked = command("export", "tiny", "--format=bundle", "--out", tmp_path)
    assert (status, printed) == (0, f"{tmp_path / 'tiny.wordlens'}\n")
    assert "holds the whole text of designed" in remarked
    original = json.loads(command("report", "tiny", "--json")[1])

    other = f"--home={tmp_path / 'other'}"
    assert main(["import", printed.strip(), "--name=copy", other]) == 0
    assert "an experiment, trained on designed.\nLabel sets: things\n" in capsys.readouterr().out
    main(["report", "copy", "--json", other])
    assert json.loads(capsys.readouterr().out) == original | {"name": "copy"}


def test_the_pages_are_the_same_on_the_other_machine(serve, home, tmp_path, jobs_at_once):
    here, there = serve(), serve(home=tmp_path / "other")
    reply = here.get("/api/experiments/tiny/export?format=bundle")
    assert reply.headers["content-disposition"].endswith("''tiny.wordlens")
    assert reply.content == here.get("/api/spaces/tiny/export?format=bundle").content
    assert upload(there, reply.content).json()["title"] == "tiny"
    for page in ("/?", "/word?word=hund&", "/probe?", "/experiments?"):
        theirs = there.get(f"{page}experiment=tiny")
        assert (theirs.status_code, theirs.text) == (200, here.get(f"{page}experiment=tiny").text)


def test_it_is_told_by_its_content_and_keeps_its_own_name(bring, tmp_path):
    assert bring(WHOLE) is None
    assert bring(zip_of({"bundle.txt": glove()}), name="zipped") is None
    library = Library(tmp_path / "home")
    assert [library.space(name).size for name in ("fruit", "zipped")] == [12, 20]


@pytest.mark.parametrize(
    ("content", "fields", "message"),
    [
        (WHOLE, {"limit": 200_000}, "Leave out the limit"),
        (WHOLE, {"metadata": "words"}, "Leave out the metadata"),
        (WHOLE, {"name": "../x"}, "cannot be a name"),
        (EXPERIMENT.read_bytes(), {"name": "Everyday"}, "already a space"),
        (WHOLE[:100], {}, "cut short"),
        (WHOLE.replace(b"plum", b"plug"), {"name": "x"}, "words.json is damaged"),
        (zip_of(files_of(SPACE), ("../x", "")), {"name": "x"}, "leads outside"),
        (zip_of({"fruit.wordlens": WHOLE}), {"name": "x"}, "bundle that was packed again"),
    ],
    ids=["limit", "metadata", "path", "taken", "cut", "flipped", "outside", "in a zip"],
)
def test_a_refusal_says_why_and_leaves_nothing(bring, tmp_path, content, fields, message):
    assert message in bring(content, **fields)
    assert list(tmp_path.glob("home/*")) == []


def test_a_name_in_use_gets_a_number_only_on_the_page(command, serve, tmp_path, jobs_at_once):
    command("import", SPACE)
    assert "Give the bundle another name with --name" in command("import", SPACE)[2]
    assert upload(serve(), WHOLE).json()["title"] == "fruit-2"
    (vectors := tmp_path / "glove.txt").write_text(glove(), "utf-8")
    assert "Give --name" in command("import", vectors)[2]


def test_a_wrong_list_of_files_is_refused_before_the_queue(serve, jobs_wait):
    reply = upload(serve(), zip_of(files_of(SPACE), ("extra", "")), name="x")
    assert (reply.status_code, "is no part of a bundle" in reply.text) == (422, True)


def test_a_part_of_a_bundle_cannot_be_asked_for(command, client, reference, tmp_path):
    for part in ("--run=shuffled", "--label-set=number"):
        errors = command("export", "tuned", "--format=bundle", "--out", tmp_path, part)[2]
        assert "holds both runs and every label set" in errors
    assert client.get("/api/spaces/melville/export?format=bundle&run=shuffled").status_code == 422
    with pytest.raises(InputError, match="export_bundle"):
        export_files(reference, None, "bundle")


def test_only_the_teacher_gets_the_whole_of_their_own_text(serve, home):
    import_bundle(Library(home), SPACE)
    for name in ("tiny", "fruit"):
        share(Library(home), name, None, shared=True)
    client = serve(classroom=True, key="chalk")

    def offered(**headers):
        page = BeautifulSoup(client.get("/experiments", headers=headers).text, "html.parser")
        return {link["href"].split("/")[3] for link in page.select("a[href$='format=bundle']")}

    def status(path, **headers):
        return client.get(f"/api/{path}/export?format=bundle", headers=headers).status_code

    assert offered() == {"reference", "tuned", "everyday", "melville", "school-facts", "fruit"}
    assert offered(Authorization="Bearer chalk") - offered() == {"tiny"}
    asked = ("experiments/tiny", "spaces/TINY", "spaces/fruit", "experiments/Reference")
    assert [status(path) for path in asked] == [403, 403, 200, 200]
    assert status("experiments/tiny", Authorization="Bearer chalk") == 200


def test_its_text_stays_text(command, serve, tmp_path):
    title = "<i id=x>\x1b[2J"
    files = changed(files_of(EXPERIMENT), "corpus.json", lambda record: record.update(title=title))
    files = changed(files, "experiment.json", lambda record: record.update(corpus_title=title))
    (file := tmp_path / "sent").write_bytes(zip_of(with_new_checksums(files)))
    assert "trained on <i id=x>\\u001b[2J." in command("import", file)[1]
    page = serve().get("/experiments").text
    assert "&lt;i id=x&gt;" in page
    assert "<i id=x>" not in page
