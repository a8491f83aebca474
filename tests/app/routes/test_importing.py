"""Importing vectors, and looking after the space, by the API and by the command line alike."""

import io
import json
import os
import zipfile

import numpy as np
import pytest
from bs4 import BeautifulSoup
from gensim.models import KeyedVectors

from wordlens.app.routes.train.importing import MAX_UPLOAD
from wordlens.model.storage.library import Library
from wordlens.model.vectors.space import Space

from ...fixtures.processes import eventually
from ...fixtures.samples import label_table
from ...fixtures.vector_files import (
    KINDS,
    VECTORS,
    WORDS,
    glove,
    projector_metadata,
    projector_vectors,
    word2vec,
)
from ..jobs.test_interruptions import SLOW_DISK

FRUIT_AND_FIRMS = (
    "apple,a\nthe,a\n3.5,a\nnan,a\n猫,a\nApple,b\nNew_York,b\ne-mail,b\n</s>,b\n-ing,b\n"
)


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "home")


@pytest.fixture
def stored(library):
    library.save_space(Space("mine", WORDS, VECTORS, source="a test", notes=("A note.",)))
    return library


@pytest.fixture(params=["api", "command line"])
def bring(request, tmp_path, serve, command, jobs_at_once):
    """Imports files of these contents, and gives the message if that is refused."""

    def by_api(files, **fields):
        sent = {field: (f"{field}.txt", text.encode()) for field, text in files.items()}
        reply = serve().post("/api/spaces", data={"name": "mine"} | fields, files=sent)
        assert reply.status_code in (202, 409, 422)
        return reply.json().get("detail") or reply.json()["error"]

    def by_command(files, **fields):
        paths = {field: tmp_path / f"{field}.txt" for field in files}
        for field, path in paths.items():
            path.write_bytes(files[field].encode())
        file = paths.pop("file")
        options = [f"--{key}={value}" for key, value in ({"name": "mine"} | fields | paths).items()]
        status, _, errors = command("import", file, *options)
        return errors.rpartition("wordlens: ")[2] if status else None

    return by_api if request.param == "api" else by_command


def files_in(library):
    found = (path for path in library.home.rglob("*") if path.name not in (".lock", "spaces"))
    return [path.relative_to(library.home).as_posix() for path in found]


def upload(client, content=None, name="glove.txt", path="/api/spaces", **fields):
    return client.post(path, data=fields, files={"file": (name, content or glove().encode())})


def test_an_import_is_stored_with_its_labels_and_notes(bring, library):
    files = {"file": projector_vectors(), "metadata": projector_metadata(kind=KINDS)}
    assert bring(files, limit=14) is None
    space = library.space("mine")
    assert (space.words, space.source) == (WORDS[:14], "the file “file.txt”")
    assert np.array_equal(space.vectors, VECTORS[:14])
    assert library.labels(space).classes == ("even", "odd")
    assert "first 14 words" in space.notes[0]
    assert all(path.startswith("spaces/mine") for path in files_in(library))


@pytest.mark.parametrize(
    ("files", "fields", "message"),
    [
        ({"file": word2vec() + "x 1\n"}, {}, "Line 22 of “file.txt” has 1 of the 4 numbers"),
        ({"file": projector_vectors(), "metadata": "a\nb"}, {}, "“metadata.txt” lists 2 words"),
        ({"file": glove()}, {"limit": 0}, "limit cannot be 0"),
        ({"file": glove()}, {"encoding": "morse"}, "not one of the encodings"),
        ({"file": glove()}, {"name": "../x"}, "cannot be a name"),
        ({"file": glove()}, {"name": "Reference"}, "already an experiment"),
        ({"file": glove()}, {"name": "everyday"}, "already a space"),
    ],
    ids=["row", "metadata", "limit", "encoding", "path", "an experiment's name", "a space's name"],
)
def test_a_refusal_says_why_and_leaves_nothing(bring, library, files, fields, message):
    assert message in bring(files, **fields)
    assert files_in(library) == []


def test_a_preview_is_the_same_everywhere_and_keeps_nothing(
    serve, command, library, tmp_path, jobs_at_once
):
    client, array, words = serve(), tmp_path / "vectors.npy", tmp_path / "words.tsv"
    np.save(array, VECTORS)
    words.write_bytes("".join(f"{at}\tžába{at}\n" for at in range(20)).encode("cp1250"))
    files = {"file": (array.name, array.read_bytes()), "metadata": (words.name, words.read_bytes())}
    sent = {"files": files, "data": {"encoding": "cp1250"}}
    read = client.post("/api/spaces/preview", **sent).json()
    assert (read["words"], read["dimensions"], read["first_words"][0]["word"]) == (20, 4, "žába0")
    arguments = ("import", array, "--metadata", words, "--encoding=cp1250")
    _, printed, _ = command(*arguments, "--preview")
    for shown in (printed, client.post("/import/preview", **sent).text):
        assert all(part in shown for part in (read["finding"], "žába4", "column 2 of “"))
    assert files_in(library) == []
    assert command(*arguments, "--name=mine")[1].startswith(printed)
    assert client.post("/api/spaces", **sent).status_code == 202
    assert library.space("vectors").words == library.space("mine").words


def test_the_start_of_a_large_file_is_not_taken_for_a_damaged_one(serve, jobs_at_once):
    def preview(content):
        files = {"file": ("a", content[:-2000]), "metadata": ("b", words)}
        return client.post("/import/preview", files=files, data={"start": "true"}).text

    client, words = serve(), "".join(f"w{at}\n" for at in range(500))
    vectors = np.random.default_rng(0).normal(size=(500, 4))
    for save, said in {np.save: "only its first 100 rows", np.savez: "still import it"}.items():
        save(content := io.BytesIO(), vectors)
        page = preview(content.getvalue())
        assert (said in page, "higher limit" in page, "error" in page) == (True, False, False)


def test_the_name_comes_from_the_file_and_is_never_a_path(serve, jobs_at_once):
    client = serve()
    names = ["glove.6B.50d.txt.gz", "glove.6B.50d.txt", "../../a (1).vec", "CON.txt", "tuned.csv"]
    given = [upload(client, name=name).json()["title"] for name in names]
    assert given == ["glove.6B.50d", "glove.6B.50d-2", "a -1", "vectors", "tuned-2"]


def test_a_faulty_form_is_refused_and_leaves_nothing(serve, library, jobs_wait):
    client, kind = serve(), {"Content-Type": "multipart/form-data; boundary=b"}
    cut = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    replies = {
        "multipart form": client.post("/api/spaces", json={"file": "x"}),
        "did not arrive whole": client.post(
            "/api/spaces", content=cut + glove().encode(), headers=kind
        ),
        "Choose a file": client.post("/api/spaces", files={"metadata": ("a", b"a")}),
        "Send a file as a file": upload(client, metadata="word\n" * 500),
        "whole number": upload(client, limit="many"),
        "10 parts at most": upload(client, **dict.fromkeys("abcdefghijk", "x")),
        "The limit here is 2 GB": client.post(
            "/api/spaces", content=cut, headers=kind | {"Content-Length": str(2 * MAX_UPLOAD)}
        ),
    }
    assert [said for said, reply in replies.items() if said not in reply.json()["detail"]] == []
    assert files_in(library) == []


def test_a_queued_import_holds_its_name_and_takes_its_file_when_removed(serve, library, jobs_wait):
    client = serve()
    job = upload(client, name="mine.txt").json()
    assert "already in the queue" in client.post("/api/train", data={"name": "MINE"}).text
    again = client.post("/api/spaces", data={"name": "mine"}, files={"file": ("a", glove())})
    assert again.status_code == 409
    assert "number 1 in the queue" in client.get("/import").text
    assert client.delete(f"/api/jobs/{job['id']}").json()["state"] == "stopped"
    assert files_in(library) == []


def test_stop_in_the_middle_of_saving_leaves_nothing(serve, library, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(SLOW_DISK)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    client = serve()
    address = f"/api/jobs/{upload(client).json()['id']}"
    half_written = library.home / "spaces/.partial/words.json"
    assert eventually(lambda: half_written.exists() or client.get(address).json()["error"]) is True
    assert client.delete(address).json()["state"] == "stopped"
    assert files_in(library) == []


def test_a_space_is_labelled_by_its_words_as_written(stored, serve):
    client = serve()
    reply = client.post("/api/spaces/mine/labels", files={"file": ("two.csv", FRUIT_AND_FIRMS)})
    assert (reply.status_code, reply.json()["notes"]) == (201, [])
    labels = stored.labels(stored.space("mine"), "two")
    found = [f"{WORDS[row]},{labels.class_of(row)}" for row in labels.measured]
    assert sorted(found) == sorted(FRUIT_AND_FIRMS.split())
    assert client.delete("/api/spaces/mine/labels/two").status_code == 204
    assert stored.labels(stored.space("mine")) is None


def test_only_an_own_space_is_renamed_or_deleted(stored, serve):
    client = serve()
    assert client.patch("/api/spaces/mine", json={"name": "ours"}).json() == {"name": "ours"}
    assert client.patch("/api/spaces/ours", json={"name": "tuned"}).status_code == 409
    assert client.delete("/api/spaces/everyday").status_code == 409
    assert client.delete("/api/experiments/ours").status_code == 404
    assert stored.space("ours").words == WORDS
    assert client.delete("/api/spaces/ours").status_code == 204
    assert files_in(stored) == []


def test_a_download_has_the_files_that_the_command_writes(stored, serve, command, tmp_path):
    client, out = serve(), tmp_path / "out"
    for format in ("projector", "word2vec"):
        assert command("export", "mine", "--format", format, "--out", out)[0] == 0
    written = {path.name: path.read_bytes() for path in out.iterdir()}
    archive = zipfile.ZipFile(
        io.BytesIO(client.get("/api/spaces/mine/export?format=projector").content)
    )
    downloaded = {name: archive.read(name) for name in archive.namelist()}
    downloaded["vectors.txt"] = client.get("/api/spaces/mine/export?format=word2vec").content
    assert downloaded == written
    loaded = KeyedVectors.load_word2vec_format(out / "vectors.txt")
    assert loaded.index_to_key == WORDS
    assert np.array_equal(loaded.vectors, VECTORS)


def test_the_control_and_a_word_like_a_formula_in_a_spreadsheet(stored, serve):
    text = serve().get("/api/spaces/mine/export?format=csv&run=shuffled").text
    control = stored.space("mine").runs["shuffled"].rows(WORDS.index("=1+1"))
    assert f"\r\n'=1+1,,,{control[0]:.9g}," in text


def test_the_other_commands_take_a_space_or_say_why_not(stored, command, tmp_path):
    assert "20 words of 4 numbers, 0 measured" in command("report", "mine")[1]
    (tmp_path / "two.csv").write_text(FRUIT_AND_FIRMS, "utf-8")
    assert "Label set two" in command("label", "mine", tmp_path / "two.csv")[1]
    assert json.loads(command("report", "mine", "--json")[1])["chance"]["probe"] == 0.5
    status, _, errors = command("export", "mine", "--format=figures", "--out", tmp_path / "out")
    assert (status, "need a trained model" in errors) == (1, True)


def test_the_page_lists_spaces_with_their_notes_and_why_one_is_unreadable(stored, serve):
    stored.save_space(Space("broken", WORDS, VECTORS))
    (stored.home / "spaces/broken/vectors.safetensors").write_bytes(b"cut")
    page = BeautifulSoup(serve().get("/experiments").text, "html.parser")
    mine, broken, shipped = (
        page.select_one(f"[data-key={name}]") for name in ("mine", "broken", "everyday")
    )
    assert (mine.a["href"], mine.li.text) == ("/?space=mine", "A note.")
    assert "vectors.safetensors is cut short" in broken.text
    assert ["Delete" in row.text for row in (mine, broken, shipped)] == [True, True, False]


def test_the_page_opens_for_a_space_without_labels_beside_labelled_ones(stored, home, serve):
    Library(home).add_labels(Library(home).open("tiny"), label_table(name="again.csv"))
    assert serve().get("/experiments?space=mine").status_code == 200


def test_what_a_killed_process_left_goes_when_the_next_one_starts(serve, command, library):
    for start in (serve, lambda: command("report", "melville")):
        for folder in (".upload-left", "spaces/.partial"):
            (library.home / folder).mkdir(parents=True)
            (library.home / folder / "words.json").write_text("A pupil's essay")
        start()
        assert files_in(library) == []
