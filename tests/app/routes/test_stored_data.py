"""What may befall the home folder, and what may be done to it by mistake."""

import os
import shutil


def test_a_name_that_is_not_text_is_skipped(serve, home):
    odd = os.fsdecode(b"caf\xe9")
    [labels] = home.glob("labels/*/things.labels.json")
    shutil.copy(labels, labels.with_name(f"{odd}.labels.json"))
    shutil.copytree(home / "experiments/tiny", home / "experiments" / odd)
    for folder in ("lessons", f"spaces/{odd}"):
        (home / folder).mkdir(parents=True)
    (home / "lessons" / f"{odd}.toml").touch()
    client = serve()
    for page in ("/?experiment=tiny", "/experiments", "/lessons", "/api/experiments"):
        assert "caf" not in client.get(page).raise_for_status().text
