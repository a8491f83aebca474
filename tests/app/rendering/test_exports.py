"""Taking vectors and figures out, by download and by the command line alike."""

import csv
import errno
import io
import re
import zipfile

import numpy as np
import pytest
from bs4 import BeautifulSoup, Comment
from gensim.models import KeyedVectors

from wordlens.app.rendering.assets import FILES
from wordlens.model.storage.library import Library

from ...fixtures.samples import LABEL_FILE, label_table, tiny_experiment


@pytest.fixture(params=["download", "command line"])
def export(request, home, tmp_path, serve, command):
    """The files of `tiny` in a format, by name."""

    def download(format, run="real", labels="things"):
        query = {"format": format, "run": run, "labels": labels}
        reply = serve().get("/api/experiments/tiny/export", params=query)
        name = reply.headers["content-disposition"].rpartition("-")[2]
        if not name.endswith(".zip"):
            return {name: reply.content}
        archive = zipfile.ZipFile(io.BytesIO(reply.content))
        return {name: archive.read(name) for name in archive.namelist()}

    def write(format, run="real", labels="things"):
        out = tmp_path / "new" / format
        options = ("--format", format, "--out", out, "--run", run, "--label-set", labels)
        assert command("export", "tiny", *options)[0] == 0
        return {path.name: path.read_bytes() for path in out.iterdir()}

    return download if request.param == "download" else write


def vectors(run="real"):
    return tiny_experiment().runs[run].final.embeddings


def test_projector(export):
    files, corpus = export("projector"), tiny_experiment().corpus
    numbers = np.loadtxt(io.BytesIO(files["vectors.tsv"]), np.float32, delimiter="\t")
    assert np.array_equal(numbers, vectors())
    header, *rows, end = (line.split("\t") for line in files["metadata.tsv"].decode().split("\n"))
    assert (header, end) == (["word", "count", "class"], [""])
    assert [word for word, _, _ in rows] == corpus.vocabulary
    place = corpus.index["bär"]
    assert rows[place] == ["bär", str(corpus.counts[place]), "tier"]
    assert b"\r" not in files["vectors.tsv"]


@pytest.mark.parametrize("run", ["real", "shuffled"])
def test_gensim_loads_word2vec(export, tmp_path, run):
    content = export("word2vec", run)["vectors.txt"]
    assert content.startswith(b"26 8\n")
    (tmp_path / "vectors.txt").write_bytes(content)
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "vectors.txt")
    assert loaded.index_to_key == tiny_experiment().corpus.vocabulary
    assert np.array_equal(loaded.vectors, vectors(run))


@pytest.mark.parametrize("classes", [("=1+1", "+a"), ("-b", '@c "d"')])
def test_a_class_like_a_formula_stays_text_in_a_spreadsheet(export, home, classes):
    file = LABEL_FILE.replace("tier", classes[0]).replace("ort", classes[1])
    Library(home).add_labels(tiny_experiment().corpus, label_table(file, "odd.csv"))
    content = export("csv", labels="odd")["embeddings.csv"]
    assert content.startswith("\ufeffword,count,class,d0,".encode())
    _, *rows = csv.reader(io.StringIO(content.decode()))
    assert {row[2] for row in rows} == {"", *(f"'{label}" for label in classes)}
    assert np.array_equal(np.array([row[3:] for row in rows], np.float32), vectors())
    metadata = export("projector", labels="odd")["metadata.tsv"].decode().splitlines()
    assert {line.split("\t")[2] for line in metadata[1:]} == {row[2] for row in rows}


def test_marked_metadata_comes_back_as_it_was(command, tmp_path):
    words = ["=a", "'=a", '"=b"', "-", "'tis", *"abcdefghijklmnopqrst"]
    lines = [f"{word} {at}.5 1" for at, word in enumerate(words)]
    (tmp_path / "odd.txt").write_text("\n".join(lines))
    assert command("import", tmp_path / "odd.txt", "--name=odd")[0] == 0
    command("export", "odd", "--format=projector", "--out", tmp_path)
    written = [line.split("\t")[0] for line in (tmp_path / "metadata.tsv").read_text().splitlines()]
    assert written[1:7] == ["'=a", "''=a", '\'"=b"', "'-", "'tis", "a"]
    command("import", tmp_path / "vectors.tsv", "--metadata", tmp_path / "metadata.tsv", "--name=b")
    assert list(Library(tmp_path / "home").space("b").words) == words


def test_an_export_that_fails_midway_leaves_the_older_one(command, home, tmp_path, monkeypatch):
    def full_disk():
        yield b"word"
        raise OSError(errno.ENOSPC, "No space left on device")

    out = tmp_path / "out"
    command("export", "tiny", "--format=projector", "--out", out)
    older = {path: path.read_bytes() for path in out.iterdir()}
    newer = {"vectors.tsv": [b"1\t2"], "metadata.tsv": full_disk()}
    monkeypatch.setattr("wordlens.app.rendering.exports.streamed_files", lambda *_: newer)
    status, printed, errors = command("export", "tiny", "--format=projector", "--out", out)
    assert (status, printed, "No space left on device" in errors) == (1, "", True)
    assert len(older) == 2
    assert {path: path.read_bytes() for path in out.iterdir()} == older


def test_the_figures_file_fetches_nothing(export, serve):
    [(name, content)] = export("figures").items()
    page = BeautifulSoup(content.decode(), "html.parser")
    assert name == "figures.html"
    assert page.h1.text == serve().get("/api/experiments/tiny").json()["finding"]
    assert [tag.get("src") or tag["href"] for tag in page.select("[src], [href]")] == ["data:,"]
    assert not re.search(r"@import|url\((?![\"']?(data:|#))", page.style.string)
    plotly, ours = (script.string for script in page.select("script"))
    assert "plotly.js v" in plotly[:200]
    notices = page.find(string=lambda text: isinstance(text, Comment))
    assert notices.strip() == FILES["plotly-notices.txt"].read_text("utf-8").strip()
    assert not re.search(r"^import\b", ours, re.MULTILINE)


def test_a_folder_that_cannot_be_written_is_named(command, home, tmp_path):
    (tmp_path / "file").touch()
    status, _, errors = command("export", "tiny", "--format", "csv", "--out", tmp_path / "file")
    assert status == 1
    assert f"Cannot write to “{tmp_path / 'file'}”" in errors
