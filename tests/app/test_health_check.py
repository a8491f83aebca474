"""The Dockerfile's own health check, run against a real server."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from ..fixtures.processes import wordlens

DOCKERFILE = Path(__file__).parents[2] / "Dockerfile"


def check_health(process_id):
    command = json.loads(re.search(r"HEALTHCHECK .*?CMD (.*?\])", DOCKERFILE.read_text(), re.S)[1])
    assert (command[0], command[-1]) == ("python", "1"), "In a container the server is process 1."
    dead_proxy = {"http_proxy": "http://127.0.0.1:9", "no_proxy": ""}
    command = [sys.executable, *command[1:-1], str(process_id)]
    return subprocess.run(command, env=os.environ | dead_proxy, capture_output=True, text=True)


def test_it_finds_the_servers_port_and_goes_through_no_proxy(tmp_path):
    with wordlens("serve", "--port", 0, "--no-browser", "--home", tmp_path) as server:
        assert "Wordlens is at" in server.stdout.readline()
        checked = check_health(server.pid)
    assert (checked.returncode, checked.stderr) == (0, "")


def test_it_fails_while_nothing_listens():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as starting:
        checked = check_health(starting.pid)
        starting.kill()
    assert checked.returncode == 1
    assert "not listening" in checked.stderr
