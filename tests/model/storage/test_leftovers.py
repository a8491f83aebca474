"""A killed import and a deletion leave nothing behind, and take nothing that is still in use."""

import os
import subprocess
import sys

import pytest

from wordlens.model import api
from wordlens.model.storage.leftovers import clear_leftovers
from wordlens.model.storage.work_folders import work_folder

from ...fixtures import killed_imports
from ...fixtures.bundles import SPACE


@pytest.fixture
def library(tmp_path):
    return api.Library(tmp_path / "home")


def files_in(home):
    files = (path for path in home.rglob("*") if path.is_file() and path.name != ".lock")
    return sorted(path.relative_to(home).as_posix() for path in files)


@pytest.mark.skipif(sys.platform == "win32", reason="It forks, and uses a POSIX signal.")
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
