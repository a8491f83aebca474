"""A killed import and a deletion leave nothing behind, and take nothing that is still in use."""

import os
import shutil
import subprocess
import sys

import pytest

from wordlens.model import api
from wordlens.model.storage.leftovers import clear_leftovers
from wordlens.model.storage.sharing import share
from wordlens.model.storage.work_folders import work_folder
from wordlens.model.training.request import TrainingRequest

from ...fixtures import killed_imports
from ...fixtures.bundles import EXPERIMENT, SPACE, files_of
from ...fixtures.samples import TINY, label_table, tiny_experiment


@pytest.fixture
def library(tmp_path):
    return api.Library(tmp_path / "home")


def files_in(home):
    files = (path for path in home.rglob("*") if path.is_file() and path.name != ".lock")
    return sorted(path.relative_to(home).as_posix() for path in files)


@pytest.mark.skipif(sys.platform == "win32", reason="It forks, and uses a POSIX signal.")
@pytest.mark.slow
def test_an_import_that_is_killed_at_any_point_leaves_all_or_nothing(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    subprocess.run(
        [sys.executable, "-P", killed_imports.__file__, SPACE, tmp_path / "homes"],
        env=os.environ | {"TMPDIR": str(temporary)},
        check=True,
    )
    assert list(temporary.iterdir()) == []
    *killed, finished = sorted((tmp_path / "homes").iterdir(), key=lambda home: int(home.name))
    whole = files_in(finished)
    assert any(file.startswith("labels/") for file in whole)
    for home in killed:
        clear_leftovers(api.Library(home))
    assert {tuple(files_in(home)) for home in killed} == {(), tuple(whole)}


def test_clearing_up_spares_work_that_is_under_way(library):
    with work_folder(library.home) as folder:
        (folder / "upload").write_text("half of it")
        clear_leftovers(library)
        assert (folder / "upload").exists()
    assert not library.home.exists()


def test_training_that_cannot_be_saved_leaves_no_label_set(library, monkeypatch):
    def train_while_the_name_is_taken(name, *_):
        library.save_space(api.make_space(name, "abcdefghijkl", [[1.0, 2.0]] * 12))
        return tiny_experiment(name)

    monkeypatch.setattr("wordlens.model.training.trainer.train", train_while_the_name_is_taken)
    monkeypatch.setattr(
        "wordlens.model.training.request._corpus", lambda *_: tiny_experiment().corpus
    )
    with pytest.raises(api.ConflictError):
        TrainingRequest("new", [], TINY, labels=label_table()).carry_out(library)
    assert not (library.home / "labels").exists()


@pytest.mark.parametrize("bundle", [EXPERIMENT, SPACE])
def test_label_sets_go_with_the_last_that_uses_them(library, tmp_path, bundle):
    for name in ("first", "second"):
        label_sets = api.import_bundle(library, bundle, name).label_sets
    share(library, "second", None, shared=True)
    library.delete("first")
    assert tuple(library.label_set_titles(library.space("second"))) == label_sets
    sent = files_of(api.export_bundle(library, "second", tmp_path))
    assert [name for name in sent if "shared" in name] == []
    library.delete("second")
    assert files_in(library.home) == [] and list((library.home / "labels").iterdir()) == []


def cut_short(*names):
    def damage(folder):
        for name in names:
            (folder / name).write_text("{")

    return damage


@pytest.mark.parametrize(
    "mishap",
    [
        cut_short("runs.safetensors"),
        cut_short("experiment.json"),
        cut_short("experiment.json", "corpus.json"),
        lambda folder: shutil.move(folder, folder.with_name("Reference")),
    ],
)
def test_label_sets_stay_for_an_experiment_that_cannot_be_opened(library, mishap):
    for name in ("first", "second"):
        library.save(tiny_experiment(name), [label_table()])
    mishap(library.folder("second"))
    library.delete("first")
    assert list(library.home.glob("labels/*/things.labels.json"))


def test_label_sets_go_with_an_unreadable_experiment_and_no_others_do(library):
    api.import_bundle(library, SPACE)
    before = files_in(library.home)
    library.save(tiny_experiment(), [label_table()])
    cut_short("experiment.json")(library.folder("tiny"))
    library.delete("tiny")
    assert files_in(library.home) == before


def test_label_sets_stay_for_what_ships(library, tmp_path):
    space = library.space("melville")
    halves = "".join(f"{word},{row % 2}\n" for row, word in enumerate(space.words[:20]))
    library.add_labels(space, label_table(halves, "halves.csv"))
    api.import_bundle(library, api.export_bundle(library, "melville", tmp_path), "copy")
    library.delete("copy")
    assert "halves" in library.label_set_titles(space)
