"""From a sentence to drawn attention on GPT-2, against BertViz. Both models are already loaded."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import torch
from bertviz import head_view, model_view
from transformers import AutoModelForCausalLM, AutoTokenizer

from wordlens.model.lab.api import DEFAULT_MODEL, download
from wordlens.model.lab.examples import filler

from .tools import Row, chromium, in_turns, serving

# BertViz's page asks a CDN for these. They are answered from npm's copies, so no network is timed.
SCRIPTS = {
    "require.min.js": ("requirejs@2.3.6", "require.js"),
    "d3.min.js": ("d3@5.7.0", "dist/d3.min.js"),
    "jquery.min.js": ("jquery@2.1.0", "dist/jquery.min.js"),
}
PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def bertviz_page(browser: Any, folder: Path) -> Any:
    packages = [package for package, _ in SCRIPTS.values()]
    subprocess.run(
        ["npm", "install", "--silent", "--prefix", folder, *packages],
        check=True,
    )

    def answer(route: Any) -> None:
        name = route.request.url.rpartition("/")[2]
        if name not in SCRIPTS:
            return route.fulfill(path=folder / "view.html")
        package, file = SCRIPTS[name]
        return route.fulfill(path=folder / "node_modules" / package.partition("@")[0] / file)

    page = browser.new_page()
    page.set_default_timeout(600_000)
    page.route("**/*", answer)
    return page


def measure() -> Iterator[Row]:
    tokenizer = AutoTokenizer.from_pretrained(download(DEFAULT_MODEL))
    network = AutoModelForCausalLM.from_pretrained(
        download(DEFAULT_MODEL), attn_implementation="eager"
    )
    prose, starts = tokenizer.encode(filler(800)), count(0, 7)

    def sentence(tokens: int) -> str:
        """A new one each time, so that no cache can answer."""
        start = next(starts)
        return tokenizer.decode(prose[start : start + tokens])

    with serving() as server, chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        ours, theirs = browser.new_page(), bertviz_page(browser, Path(scratch))
        ours.goto(f"http://127.0.0.1:{server.port}/lab")
        ours.wait_for_selector(".stamp:text-is('Live')", timeout=120_000)

        def wordlens(tokens: int) -> None:
            ours.evaluate("document.querySelector('#grid .plot').data[0].z = []")
            ours.fill("#text", sentence(tokens))
            ours.press("#text", "Enter")
            ours.wait_for_function(
                "() => document.querySelector('#grid .plot')?.data?.[0].z.length"
            )
            ours.evaluate(PAINTED)

        def bertviz(view: Any, tokens: int) -> None:
            ids = tokenizer(sentence(tokens), return_tensors="pt").input_ids
            with torch.no_grad():
                attention = network(ids, output_attentions=True).attentions
            html = view(
                attention, tokenizer.convert_ids_to_tokens(ids[0]), html_action="return"
            ).data
            (Path(scratch) / "view.html").write_text(html, "utf-8")
            theirs.goto(f"http://127.0.0.1:{server.port}/view.html")
            theirs.wait_for_function("() => document.querySelector('svg line')")
            theirs.evaluate(PAINTED)

        for tokens, rounds in ((12, 11), (100, 3)):
            ways = {
                "Wordlens": partial(wordlens, tokens),
                "head view": partial(bertviz, head_view, tokens),
            }
            if tokens < 50:  # at 100 tokens it would draw 1.4 million lines
                ways["model view"] = partial(bertviz, model_view, tokens)
            seconds = in_turns(ways, rounds)
            yield (
                f"{tokens} tokens, seconds to every head's thumbnail and one heatmap",
                seconds["Wordlens"],
                "",
            )
            for view in list(ways)[1:]:
                yield (
                    f"{tokens} tokens, speed-up over BertViz's {view}",
                    seconds[view] / seconds["Wordlens"],
                    "at least 2" if view == "head view" else "",
                )
