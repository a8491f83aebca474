"""Training on one's own text and labels, by the API and by the command line alike."""

import json
import textwrap
import unicodedata

import pytest

from wordlens.model.storage.library import Library

from ...fixtures.samples import GREEK, LABEL_FILE, LABELS, designed_text, english_text
from ...fixtures.text_files import FORMATS, RUSSIAN

GERMAN = designed_text().encode()
QUICKLY = {"steps": 2, "dim": 4}


class RefusedError(Exception):
    pass


@pytest.fixture(params=["api", "command line"])
def train(request, tmp_path, serve, command, jobs_at_once):
    """Trains on files of these contents, and gives the summary or raises the message."""

    def by_api(*texts, name="mine", labels=None, **settings):
        client = serve()
        files = [("files", (f"text-{at}.txt", text)) for at, text in enumerate(texts)]
        files += [("labels", ("things.csv", labels))] if labels is not None else []
        reply = client.post("/api/train", data={"name": name} | QUICKLY | settings, files=files)
        if reply.status_code != 202:
            assert reply.status_code in (409, 422)
            raise RefusedError(reply.json()["detail"])
        if reply.json()["error"]:
            raise RefusedError(reply.json()["error"])
        return client.get(f"/api/experiments/{name}").json()

    def by_command(*texts, name="mine", labels=None, **settings):
        paths = [tmp_path / f"text-{at}.txt" for at in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text)
        if labels is not None:
            settings["labels"] = tmp_path / "things.csv"
            settings["labels"].write_bytes(labels)
        options = [f"--{key}={value}" for key, value in (QUICKLY | settings).items()]
        status, printed, errors = command("train", *paths, f"--name={name}", *options)
        if status:
            raise RefusedError(errors.rpartition("wordlens: ")[2])
        summary = json.loads(command("report", name, "--json")[1])
        assert all(line in printed for line in [summary["finding"], *summary["notes"]])
        return summary

    return by_api if request.param == "api" else by_command


def notes(summary):
    return " ".join(summary["notes"])


def test_one_text_however_it_is_saved_is_one_corpus(train):
    text = designed_text(end=", so geht's. ")
    forms = [
        text.encode(),
        unicodedata.normalize("NFD", text).encode("utf-8-sig"),
        textwrap.fill(text).replace("\n", "\r\n").encode("utf-16"),
        text.replace("'", "’").encode("windows-1252"),
    ]
    summaries = [train(form, name=f"form-{at}") for at, form in enumerate(forms)]
    assert len({summary["provenance"]["corpus_hash"] for summary in summaries}) == 1
    assert (summaries[0]["corpus"]["sentences"], summaries[0]["corpus"]["words"]) == (900, 8100)


def test_several_files_are_one_corpus_with_the_chosen_settings(train):
    half = designed_text(sentences=450).encode()
    summary = train(half, half, seed=7, recipe="reference")
    assert (summary["corpus"]["title"], summary["corpus"]["words"]) == (
        "text-0.txt, text-1.txt",
        5400,
    )
    assert summary["seed"] == 7
    assert summary["recipe"].items() >= ({"name": "reference"} | QUICKLY).items()


def test_a_gutenberg_download_loses_its_licence_and_keeps_its_italics(train, serve):
    summary = train(
        b"This eBook is for the use of anyone.\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n"
        + GERMAN.replace(b"Hund", b"_Hund_")
        + b"\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\nUpdated editions will replace it."
    )
    assert (summary["corpus"]["words"], summary["corpus"]["vocabulary"]) == (5400, 26)
    assert "header and licence in “text-0.txt”" in serve().get("/?experiment=mine").text


@pytest.mark.parametrize(
    ("text", "word"),
    [(GERMAN, "Straße"), (designed_text(GREEK).encode(), "ΛΎΚΟΣ")],
    ids=["german", "greek"],
)
def test_another_language_keeps_its_letters_and_works_without_labels(train, serve, text, word):
    summary, client = train(text), serve()
    assert (summary["labels"], summary["runs"]["real"]["probe"]) == (None, None)
    assert "Add labels" in client.get("/?experiment=mine").text
    found = client.get("/api/experiments/mine/word", params={"word": word}).json()
    assert (found["word"], len(found["runs"]["real"]["neighbours"])) == (word.lower(), 10)
    assert word.lower() in client.get("/api/experiments/mine/map").json()["words"]
    for path in ("/word", "/attention"):
        assert client.get(f"{path}?experiment=mine").status_code == 200
    assert "no labels for a probe" in client.get("/probe?experiment=mine").text


def test_a_short_text_is_refused_with_how_much_is_needed(train):
    with pytest.raises(RefusedError, match=r"has 300 words\. Training needs at least 5,000"):
        train(designed_text(sentences=50).encode())


def test_20000_words_train_with_a_warning(with_nltk_data, train):
    summary = train(english_text(20_000).encode())
    assert summary["provenance"]["labels"] == "NLTK's perceptron tagger"
    assert f"Few words repeat enough to measure ({summary['corpus']['measured']})" in notes(summary)


@pytest.mark.parametrize(
    ("end", "sentences", "note"), [("\n", 900, "at line ends"), (" ", 270, "every 20 words")]
)
def test_a_text_without_full_stops_says_how_it_was_split(train, end, sentences, note):
    summary = train(designed_text(end=end).encode())
    assert summary["corpus"]["sentences"] == sentences
    assert f"was split into sentences {note}" in notes(summary)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\n", "is a PDF"),
        (b"PK\x03\x04\x14\x00", "is a Word"),
        (b"\x89PNG\r\n\x1a\n", "is an image"),
        (b"RIFF\x10\x00\x00\x00WEBP", "holds binary data"),
        (b"", "is empty"),
    ],
)
def test_a_file_that_is_not_text_is_named(train, content, cause):
    with pytest.raises(RefusedError, match=f"“text-1.txt” {cause}.* Save it as plain text"):
        train(GERMAN, content)


def test_labels_saved_by_excel_are_measured_during_training(train):
    saved = "Tiere und Orte;\r\n;\r\nWord;Class\r\n" + LABEL_FILE.title().replace(",", ";")
    summary = train(GERMAN, labels=f"{saved}Katze;Tier".encode("windows-1252"))
    classes = {label["name"]: label["words"] for label in summary["labels"]["classes"]}
    assert (classes, summary["corpus"]["measured"]) == ({"tier": 6, "ort": 6}, len(LABELS))
    assert summary["chance"]["neighbours"] == pytest.approx(5 / 11)  # two classes of six
    assert summary["chance"]["probe"] == 0.5
    assert summary["provenance"]["labels"] == "the file “things.csv”"
    assert "1 of the 13 words in “things.csv” are not in this vocabulary" in notes(summary)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (LABEL_FILE.replace("ort", "tier"), "only one class, “tier”"),
        (LABEL_FILE.replace("ort", "tier") + "am,wo\nbeim,wo", "class “wo”"),
        (LABEL_FILE + "wald,tier", "word “wald” is in two classes"),
        (LABEL_FILE.replace(",ort", "x,ort"), "“ort” has too few of its words in this voc.*: 0"),
    ],
    ids=["one class", "two words", "two classes", "unknown words"],
)
def test_labels_that_cannot_be_used_are_named_and_nothing_is_kept(train, tmp_path, labels, message):
    with pytest.raises(RefusedError, match=message):
        train(GERMAN, labels=labels.encode())
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize("name", ["../x", "a/b", "CON", "reference", "tiny"])
def test_a_bad_name_is_refused_and_nothing_is_written(train, home, tmp_path, name):
    def stored():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    before = stored()
    with pytest.raises(RefusedError, match=f"“{name}”"):
        train(name=name)
    assert stored() == before


def test_a_shipped_corpus_by_name(train):
    assert train(corpus="Moby-Dick", steps=1)["corpus"]["title"] == "Moby Dick"
    with pytest.raises(RefusedError, match=r"no corpus “mobydick”\. Try: moby-dick"):
        train(name="other", corpus="mobydick")


def test_a_gutenberg_text_by_name(with_nltk_data, train):
    summary = train(corpus="blake-poems.txt")
    assert summary["corpus"]["title"] == "William Blake's poems"
    assert 6500 < summary["corpus"]["words"] < 7500


def test_the_form_takes_pasted_text_with_its_other_fields_left_blank(serve, jobs_at_once, tmp_path):
    fields = {"corpus": "own", "text": designed_text(), "name": " ", "dim": "", "seed": ""}
    parts = [f'name="{name}"\r\n\r\n{value}' for name, value in (fields | {"steps": 1}).items()]
    parts += [f'name="{name}"; filename=""\r\n\r\n' for name in ("files", "labels")]
    body = "".join(f"--x\r\nContent-Disposition: form-data; {part}\r\n" for part in parts) + "--x--"
    headers = {"Content-Type": "multipart/form-data; boundary=x"}

    reply = serve().post("/train", content=body, headers=headers, follow_redirects=False)
    assert (reply.status_code, reply.headers["location"]) == (303, "/train")
    trained = Library(tmp_path / "home").open("quick-1")
    assert (trained.corpus.title, trained.recipe.dim, trained.seed) == ("pasted text", 64, 0)


@pytest.mark.parametrize(
    ("fields", "blamed", "message"),
    [
        ({"corpus": "own"}, "text", "This text has 0 words"),
        ({"name": "<b>"}, "name", "“&lt;b&gt;” cannot be a name"),
        ({"steps": 0}, "settings", "Steps must be from 1"),
        ({"dim": "many"}, "dim", "“dim” cannot be used"),
    ],
)
def test_the_form_says_which_field_is_wrong(serve, jobs_wait, fields, blamed, message):
    reply = serve().post("/train", data=fields, headers={"HX-Request": "1"})
    assert (reply.status_code, reply.headers["x-field"]) == (422, blamed)
    assert reply.text.startswith(message)


@pytest.mark.parametrize(
    ("method", "path", "size", "limit"),
    [
        ("POST", "/api/train", 52_000_001, "is 52 MB, of which 50 MB may be text."),
        ("POST", "/train", 10**12, "is 52 MB, of which 50 MB may be text."),
        ("POST", "/api/experiments/tiny/labels", 20_000_001, "is 20 MB."),
        ("PATCH", "/api/experiments/tiny", 300_001, "is 300 kB."),
    ],
)
def test_a_body_that_is_too_large_is_refused_unread(serve, jobs_wait, method, path, size, limit):
    headers = {"Content-Length": str(size), "Content-Type": "multipart/form-data; boundary=x"}
    reply = serve().request(method, path, content=b"", headers=headers)
    assert reply.status_code == 413
    assert reply.json()["detail"].endswith(limit)
    assert "content-security-policy" in reply.headers


def test_a_body_of_unstated_size_has_the_same_limit(serve, home):
    def rename(size):
        body, headers = iter([b'{"name": "new"}'.ljust(size)]), {"Content-Type": "application/json"}
        return serve().patch("/api/experiments/tiny", content=body, headers=headers).json()

    assert rename(300_001) == {"detail": "That is too much to send. The limit here is 300 kB."}
    assert rename(300_000) == {"name": "new"}


def test_pasted_text_may_be_larger_than_other_bodies(serve, jobs_wait):
    reply = serve().post("/api/train", data={"text": "word " * 400_000})
    assert (reply.status_code, reply.json()["state"]) == (202, "queued")


def test_files_of_every_kind_are_one_corpus(train):
    paragraphs = designed_text(sentences=150, end=".\n").splitlines()
    # These are all named .txt, and only Markdown is told by its name.
    files = [write(paragraphs) for name, write in FORMATS.items() if not name.endswith(".md")]
    corpus = train(*files)["corpus"]
    assert (corpus["words"], corpus["vocabulary"]) == (900 * len(files), 26)


def test_a_named_encoding_overrules_the_guess(train, serve):
    stray = GERMAN.replace(b" ", b" \xff", 1)
    with pytest.raises(RefusedError, match="try utf-8 first"):
        train(stray)
    assert "could not be read were left out: 1" in notes(train(stray, encoding="utf-8"))
    assert "straße" in serve().get("/api/experiments/mine/embeddings").json()["words"]
    with pytest.raises(RefusedError, match="“klingon” is not one of the encodings"):
        train(GERMAN, name="other", encoding="klingon")


def test_the_page_and_the_command_show_the_same_reading(serve, command, tmp_path, jobs_at_once):
    (file := tmp_path / "река.txt").write_bytes((RUSSIAN * 200).encode("koi8-r"))
    client, files = serve(), {"files": (file.name, file.read_bytes())}
    read = client.post("/api/train/preview", files=files).json()
    assert read["first_lines"][0] == RUSSIAN[: RUSSIAN.index(".") + 1]
    assert (read["files"][0]["encoding"], read["refusal"]) == ("KOI8-R", None)
    status, printed, _ = command("train", file, "--preview")
    page = client.post("/train/preview", files=files).text
    for part in (read["finding"], read["first_lines"][0], "KOI8-R (a guess)"):
        assert part in printed
        assert part in page
    assert status == 0
    assert not (tmp_path / "home").exists()
    _, trained, logged = command("train", file, "--name=a", "--steps=1", "--dim=4")
    assert printed in trained
    assert logged == "Starting\nReading the text\nTraining\nSaved as “a”.\n"


def test_what_was_left_out_is_shown_and_can_be_kept(serve, command, tmp_path, jobs_at_once):
    chat = FORMATS["chat.txt"](designed_text(end=".\n").splitlines())
    (file := tmp_path / "chat.txt").write_bytes(chat)
    printed = command("train", file, "--preview")[1]
    assert "Read 5,400 words" in printed
    assert "add --keep-all.\nFrom the times and senders at the start of lines in" in printed
    assert "Read 8,100 words" in command("train", file, "--preview", "--keep-all")[1]
    client, form = serve(), {"name": "mine", "keep_all": "true"} | QUICKLY
    client.post("/api/train", data=form, files={"files": (file.name, chat)})
    summary = client.get("/api/experiments/mine").json()
    assert summary["corpus"]["words"] == 8100
    assert "Kept 4,500 words of times and senders" in notes(summary)
