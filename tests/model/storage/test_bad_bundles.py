"""A bundle that is damaged, huge or forged is refused with the cause, and nothing is written."""

import stat
import tempfile
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

from wordlens.model.api import InputError, Library, import_bundle

from ...fixtures.bundles import (
    EXPERIMENT,
    SPACE,
    files_of,
    forged,
    with_new_checksums,
    zip_of,
)

FILES, WHOLE = files_of(SPACE), SPACE.read_bytes()


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))

    def run(content):
        (file := tmp_path / "sent.wordlens").write_bytes(content)
        with pytest.raises(InputError, match=r"^“sent\.wordlens” cannot be imported\. ") as raised:
            import_bundle(Library(tmp_path / "home"), file, "copy")
        assert sorted(tmp_path.rglob("*")) == [file, temporary]
        return str(raised.value)

    return run


def claiming(member, **fields):
    """A zip whose list says this of a member, whatever is true."""
    packed = bytearray(zip_of(FILES))
    entry = packed.rindex(member.encode()) - 46
    for field, value in fields.items():
        at, length = {"flags": (8, 2), "size": (24, 4)}[field]
        packed[entry + at : entry + at + length] = value.to_bytes(length, "little")
    return bytes(packed)


def link():
    entry = zipfile.ZipInfo("umap.safetensors")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zip_of(without("umap.safetensors"), (entry, "../words.json"))


def without(name):
    return {other: content for other, content in FILES.items() if other != name}


def bomb():
    files = with_new_checksums(FILES | {"vectors.safetensors": bytes(21_000_000)})
    return zip_of(files, method=zipfile.ZIP_DEFLATED)


def saying(file, **fields):
    return lambda: forged(SPACE, file, lambda record: record.update(fields))


BAD_ZIPS = {
    "It is cut short or damaged": lambda: WHOLE[:-200],
    "It is no bundle": lambda: b"cat 1 2 3",
    "words.json is damaged. Get": lambda: WHOLE.replace(b"plum", b"plug"),
    "words.json is damaged: it does not match its checksum": lambda: zip_of(
        FILES | {"words.json": FILES["words.json"].replace(b"plum", b"plug")}
    ),
    "words.json is cut short or was changed": lambda: claiming("words.json", size=10),
    "labels-1.json is missing": lambda: zip_of(without("labels-1.json")),
    "umap.safetensors is missing": lambda: zip_of(without("umap.safetensors")),
    "has no bundle.json": lambda: zip_of(without("bundle.json")),
    "“model.pkl”, which is no part": lambda: zip_of(FILES, ("model.pkl", "")),
    "“words.json” more than once": lambda: zip_of(FILES, ("words.json", "")),
    "holds 2 bundles": lambda: zip_of(FILES, ("other/bundle.json", "")),
    "“../x”, which leads outside": lambda: zip_of(FILES, ("../x", "")),
    "“__MACOSX/../../x”, which leads outside": lambda: zip_of(FILES, ("__MACOSX/../../x", "")),
    "“/x”, which leads outside": lambda: zip_of(FILES, ("/x", "")),
    "“C:x”, which leads outside": lambda: zip_of(FILES, ("C:x", "")),
    "has a backslash": lambda: zip_of(FILES, ("a|b", "")).replace(b"a|b", b"a\\b"),
    "“\ufffd[2J”, which is no part": lambda: zip_of(FILES, ("\x1b[2J", "")),
    "is a link": link,
    "is encrypted": lambda: claiming("words.json", flags=1),
    "compressed in a way": lambda: zip_of(FILES, method=zipfile.ZIP_BZIP2),
    "as a zip bomb does. The limit is 50 times": bomb,
    "apart from a space's vectors, is 500 MB": lambda: claiming("words.json", size=2**31),
    "over the limit of 1 MB": lambda: claiming("bundle.json", size=2**31),
    "1,007 files": lambda: zip_of(FILES | dict.fromkeys(map(str, range(1000)), b"")),
    "10,000,000,000 label sets": saying("bundle.json", label_sets=10**10),
    "bundle.json is in format 2, from a newer": saying("bundle.json", format=2, kind="new"),
    "bundle.json is cut short or damaged": lambda: zip_of(FILES | {"bundle.json": b"[]"}),
    "calls itself “../x”": saying("bundle.json", name="../x"),
    "“../y”, which is no part": lambda: forged(
        SPACE, "bundle.json", lambda manifest: manifest["sizes"].update({"../y": 0})
    ),
}


@pytest.mark.parametrize("message", BAD_ZIPS)
def test_a_bad_zip(refusal, message):
    assert message in refusal(BAD_ZIPS[message]())


def test_vectors_over_the_limit(refusal, monkeypatch):
    monkeypatch.setattr("wordlens.model.storage.bundle_format.MAX_VECTORS_BYTES", 500)
    assert "Its vectors take" in refusal(WHOLE)


def test_a_disk_with_no_room_to_unpack(refusal, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=1000))
    assert "home” has only 0 MB free" in refusal(WHOLE)


def put(*path, value):
    """A change that sets one place, to the value or to what it makes of the old one."""

    def change(content):
        for step in path[:-1]:
            content = content[step]
        content[path[-1]] = value(content[path[-1]]) if callable(value) else value

    return change


def shorter(values):
    return values[:-1]


SPACE_FORGERIES = [
    ("space.json", put("format", value=3), "space.json is in format 3"),
    ("space.json", put("key", value="../../x"), "the key “../../x”"),
    ("space.json", put("sizes", "../labels-1.json", value=509), "not a file in its folder"),
    ("space.json", put("checksums", "../x", value=""), "not a file in its folder"),
    ("space.json", put("words", value=13), "about the words"),
    ("space.json", put("dimensions", value=10**9), "limit of 1,000,000,000 numbers"),
    ("space.json", put("source", value="\ud83d"), "about the words"),
    ("space.json", put("label_sets", 0, "classes", 0, value="fruit"), "about the label sets"),
    ("words.json", put("words", value=shorter), "words.json and vectors.safetensors do not agree"),
    ("words.json", put("words", 0, value="plum"), "about the words"),
    (
        "vectors.safetensors",
        put("control", value=lambda vectors: vectors * np.nan),
        "their vectors",
    ),
    ("extras.safetensors", put("counts", value=shorter), "about the words"),
    (
        "extras.safetensors",
        put("measured/kind", value=lambda rows: rows[::-1].copy()),
        "label sets",
    ),
    ("umap.safetensors", put("real", value=shorter), "umap.safetensors does not match"),
    ("labels-1.json", put("name", value="../../x"), "is called “../../x”"),
    ("labels-1.json", put("written", value={"fig": ["a", 1]}), "has only one class"),
]
EXPERIMENT_FORGERIES = [
    ("experiment.json", put("shipped_corpus", value="novels"), "names another corpus"),
    ("experiment.json", put("provenance", "corpus_hash", value="../x"), "not the one that"),
    ("experiment.json", put("histories", "real", "loss", 0, value=np.nan), "and the model"),
    ("experiment.json", put("snapshots", value=lambda steps: steps[::-1]), "weights and history"),
    ("corpus.json", put("hash", value="../x"), "no longer match its hash"),
    ("corpus.json", put("vocabulary", 1, value="other"), "no longer match its hash"),
    ("corpus.json", put("tags", "penn", "emma", value={}), "corpus and the model"),
    ("corpus.json", put("sentences", 1, value="Another text."), "about the sentences"),
    ("corpus.safetensors", put("ids", value=lambda ids: ids.astype(int) + 2**16), "corpus and the"),
    ("runs.safetensors", put("real/frames", value=shorter), "runs.safetensors do not agree"),
    (
        "runs.safetensors",
        put("real/weights/40/key.weight", value=lambda weights: weights + np.inf),
        "weights",
    ),
]


@pytest.mark.parametrize(
    ("bundle", "name", "change", "message"),
    [(SPACE, *forgery) for forgery in SPACE_FORGERIES]
    + [(EXPERIMENT, *forgery) for forgery in EXPERIMENT_FORGERIES],
)
def test_contents_that_pass_their_checksums(refusal, bundle, name, change, message):
    assert message in refusal(forged(bundle, name, change))


def test_a_model_without_one_of_its_tables(refusal):
    def drop(arrays):
        for name in [key for key in arrays if key.endswith("output.bias")]:
            del arrays[name]

    assert "weights and history" in refusal(forged(EXPERIMENT, "runs.safetensors", drop))


def test_scales_that_would_broadcast_to_a_huge_table(refusal):
    arrays = {
        "vectors": np.ones((1000, 1000), "i1"),
        "vectors/scales": np.ones((10**5, 1, 1), "f4"),
    }
    bundle = forged(SPACE, "vectors.safetensors", lambda stored: stored.update(arrays))
    assert "vectors.safetensors is cut short or damaged" in refusal(bundle)


def test_a_pickle_in_place_of_arrays(refusal):
    files = with_new_checksums(FILES | {"extras.safetensors": b"\x80\x04N."})
    assert "extras.safetensors is cut short or damaged" in refusal(zip_of(files))
