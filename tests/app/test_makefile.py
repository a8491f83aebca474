"""`make run` says what Python it needs, and mends a .venv that an earlier attempt left broken."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="There is no make.")

MAKEFILE = Path(__file__).parents[2] / "Makefile"
# Real installs take minutes, so this stands in for Python. Like a real one, it writes the
# venv's own path into the programs that it makes.
PYTHON = """#!/bin/sh
case $1 in
--version) echo Python 3.{minor} ;;
-c) exec "{real}" -S -c "import sys; sys.version_info = (3, {minor}); $2" ;;
-m) mkdir -p .venv/bin .venv/lib/python3.{minor}/site-packages
    ln -s "$0" .venv/bin/python
    echo "echo pip 26 from '$PWD/.venv/lib/python3.{minor}/site-packages/pip'" > .venv/bin/pip
    echo "echo served by 3.{minor} from '$PWD'" > .venv/bin/wordlens
    chmod +x .venv/bin/pip .venv/bin/wordlens ;;
esac
"""


class Machine:
    def __init__(self, folder):
        self.programs, self.checkout = folder / "bin", folder / "my checkout"
        self.programs.mkdir()
        for name in ("make", "chmod", "cut", "echo", "ln", "mkdir", "rm", "touch"):
            (self.programs / name).symlink_to(shutil.which(name))
        self.checkout.mkdir()
        (self.checkout / "pyproject.toml").touch()
        shutil.copy(MAKEFILE, self.checkout)

    def install(self, name, minor):
        (self.programs / name).write_text(PYTHON.format(real=sys.executable, minor=minor))
        (self.programs / name).chmod(0o755)

    def make(self, *arguments):
        return subprocess.run(
            ["make", *arguments],
            cwd=self.checkout,
            env={"PATH": str(self.programs)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ).stdout


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_an_old_python_is_named_and_a_newer_one_is_found(machine):
    machine.install("python3", 9)
    for target in ("run", "test", "test-slow", "check", "browsers", "benchmark"):
        assert "needs Python 3.11 or later, but python3 gives: Python 3.9" in machine.make(target)
    assert not (machine.checkout / ".venv").exists()

    machine.install("python3.12", 12)
    assert "needs Python 3.11" in machine.make("run", "PYTHON=python3")
    assert "served by 3.12" in machine.make("run")


@pytest.mark.parametrize("fault", ["no pip", "old Python", "removed Python", "copied", "moved"])
def test_a_broken_venv_is_made_again_and_keeps_its_data(machine, fault):
    machine.install("python3", 11)
    machine.make("run")
    (machine.checkout / ".venv/nltk_data").mkdir()
    machine.install("python3.12", 12)
    if fault == "no pip":
        (machine.checkout / ".venv/bin/pip").unlink()
    elif fault == "old Python":
        machine.install("python3", 9)
    elif fault == "removed Python":
        (machine.programs / "python3").unlink()
    else:
        old = machine.checkout
        machine.checkout = shutil.copytree(old, old.with_name("elsewhere"), symlinks=True)
        if fault == "moved":
            shutil.rmtree(old)

    printed = machine.make("run", "PYTHON=python3.12")
    assert "pip install" in printed
    assert f"served by 3.12 from {machine.checkout}" in printed
    assert (machine.checkout / ".venv/nltk_data").exists()
    assert "pip install" not in machine.make("run")


def test_an_interrupted_install_keeps_the_packages_that_were_finished(machine):
    machine.install("python3", 11)
    machine.make("new-venv")
    packages = machine.checkout / ".venv/lib/python3.11/site-packages"
    for name in ("torch-2.dist-info", "pytest-9.dist-info"):
        (packages / name).mkdir()
    (packages / "torch-2.dist-info/INSTALLER").touch()

    assert "served by 3.11" in machine.make("run")
    assert [package.name for package in packages.iterdir()] == ["torch-2.dist-info"]


def test_the_two_test_targets_share_out_all_the_tests_and_cache_bytecode(machine):
    machine.install("python3", 11)
    machine.make("run")
    program = machine.checkout / ".venv/bin/pytest"
    program.write_text('#!/bin/sh\nprintf "[%s]" "$PYTHONDONTWRITEBYTECODE" "$@"')
    program.chmod(0o755)
    for target, marker in {"test": "not slow", "test-slow": "slow"}.items():
        printed = machine.make(target, "ARGS=tests/model", "PYTHONDONTWRITEBYTECODE=1")
        last_line = printed.splitlines()[-1]
        assert last_line.startswith("[][--numprocesses][2]")
        assert last_line.endswith(f"[-m][{marker}][tests/model]")
