import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = ("app", "model", "static", "templates", "artifacts")
SERVE = """
from fastapi.testclient import TestClient
from wordlens.app import api
client = TestClient(api.create_app(), base_url="http://localhost")
pages = ("/", "/evidence", "/lab/anatomy", "/lessons/nouns")
print(api.__file__, *(client.get(page).status_code for page in pages))
"""


@pytest.mark.slow
def test_the_wheel_holds_every_file_and_serves_from_another_folder(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    files = {
        f"wordlens/{path.relative_to(source).as_posix()}"
        for path in source.rglob("*")
        if path.is_file()
    }
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)

    with zipfile.ZipFile(*(source / "dist").glob("*.whl")) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == files
        wheel.extractall(installed)
    [metadata] = distributions(path=[str(installed)])
    licences = [
        metadata.read_text(f"licenses/{name}") for name in metadata.metadata.get_all("License-File")
    ]
    for holder in ("Wordlens", "2019 OpenAI", "Kevin Atkinson", "2006 by Princeton", "Wormer"):
        assert holder in "".join(licences)
    environment = os.environ | {"PYTHONPATH": str(installed)}
    printed = subprocess.check_output(
        [sys.executable, "-c", SERVE], cwd=tmp_path, env=environment, text=True
    )
    assert printed.strip() == f"{installed / 'wordlens' / 'app' / 'api.py'} 200 200 200 200"
