"""Both twins' replies to one question over HTTP, against two `generate` calls."""

import time
from urllib.parse import urlencode

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from wordlens.app.rendering.lab_status import POLL_MILLISECONDS
from wordlens.model.lab.chat.discoveries import FIRST_TOKENS
from wordlens.model.lab.chat.prompts import END, END_OF_TEXT, Prompt, prompt_text
from wordlens.model.lab.chat.quiz import QUIZ
from wordlens.model.lab.chat.twins import SIZE, TWINS
from wordlens.model.lab.files.downloads import download

from .tools import Browser, Row, serving

ROUNDS = 5


def measure() -> list[Row]:
    folders = [download(name) for name in TWINS[SIZE.default]]
    tokenizer = AutoTokenizer.from_pretrained(folders[0])
    networks = [AutoModelForCausalLM.from_pretrained(own, dtype=torch.float32) for own in folders]
    ends = tokenizer.convert_tokens_to_ids([END, END_OF_TEXT])

    def generate(question: str) -> None:
        for network, has_template in zip(networks, (False, True), strict=True):
            fed = tokenizer(prompt_text(Prompt(question, has_template=has_template)))
            ids = torch.tensor([fed.input_ids])
            network.generate(
                ids,
                attention_mask=torch.ones_like(ids),
                max_new_tokens=FIRST_TOKENS,
                eos_token_id=ends,
                pad_token_id=ends[0],
            )

    with serving() as server:
        browser, peak = Browser(server), 0.0

        def post(question: str) -> None:
            browser.json("/api/lab/ask", {"question": question})

        def watch_the_page(question: str, **more: object) -> None:
            nonlocal peak
            address = f"/write/ask?{urlencode({'question': question, **more})}"
            while b"data-polls" in browser.get(address, **{"Accept-Encoding": "identity"}):
                time.sleep(POLL_MILLISECONDS / 1000)
                peak = max(peak, sum(process.memory_info().rss for process in processes) / 1e9)

        # The server remembers its answers, so each way of asking it gets questions of its own.
        questions = [asked.question for asked in QUIZ["real"][1:]]
        rows: list[Row] = []
        for warm_up in (post, generate):
            warm_up("Hello?")
        processes = (server.process, *server.process.children(recursive=True))
        for what, ours, asked in (
            ("POST /api/lab/ask", post, questions[0::6][:ROUNDS]),
            ("The page, as it is polled", watch_the_page, questions[1::6][:ROUNDS]),
        ):
            seconds = {ours: 0.0, generate: 0.0}
            for question in asked:
                for way in seconds:
                    start = time.perf_counter()
                    way(question)
                    seconds[way] += time.perf_counter() - start
            rows += [
                (f"{what}, ÷ two generate calls", seconds[ours] / seconds[generate], "at most 1.1"),
                (f"{what}, seconds", seconds[ours] / ROUNDS, ""),
            ]
        longest = "The quick brown fox jumps over the lazy dog. " * 22
        watch_the_page("Who jumps?", discovery=2)
        watch_the_page("Who jumps?", discovery=3, passage=longest, false_passage=longest[4:])
    return [*rows, ("GB at most, in the server and its worker", peak, "under 2.5")]
