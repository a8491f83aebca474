"""No script or style needs more than the oldest iOS that the README names."""

import re
from pathlib import Path

from ..fixtures.old_iphone import LATER_IN_SCRIPTS, LATER_IN_STYLES

ROOT = Path(__file__).parents[2]
FROM_15_4 = dict.fromkeys((":has(", ":focus-visible", ".showModal(", ".findLastIndex("), 15.4)
LATER_SYNTAX = {"(?<=": 16.4, "(?<!": 16.4, "static {": 16.4, "(width <": 16.4, "(width >": 16.4}


def test_the_readme_names_the_oldest_ios_that_has_all_that_is_used():
    calls = {
        re.sub(r"^\w+\.prototype|^window\.", "", name) + "(": version
        for name, version in LATER_IN_SCRIPTS.items()
    }
    features = FROM_15_4 | LATER_SYNTAX | LATER_IN_STYLES | calls
    source = "".join(
        file.read_text("utf-8") for kind in ("css", "js") for file in ROOT.glob(f"static/*.{kind}")
    )
    used = {name: version for name, version in features.items() if name in source}
    (promised,) = re.findall(r"Phones need iOS ([\d.]+)", (ROOT / "README.md").read_text("utf-8"))
    assert float(promised) == max(used.values()), used


def test_no_underline_is_styled_by_the_shorthand():
    """WebKit drops a `text-decoration` that names more than the line."""
    sheets = "".join(file.read_text("utf-8") for file in ROOT.glob("static/*.css"))
    assert re.findall(r"text-decoration: [^;\s]+ [^;]+", sheets) == []
