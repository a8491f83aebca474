"""Thirty students ask the lab at once. Then the same number of questions, in one padded batch."""

import re
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from urllib.parse import quote_plus

import torch

from wordlens.model.api import shipped_corpus
from wordlens.model.lab.chat.prompts import Prompt
from wordlens.model.lab.chat.quiz import QUIZ
from wordlens.model.lab.chat.twins import SIZE, TWINS
from wordlens.model.lab.experiments.ask import reply_to
from wordlens.model.lab.files.catalogue import DEFAULT_MODEL
from wordlens.model.lab.files.downloads import download
from wordlens.model.lab.running.models import LabModel, load_model
from wordlens.model.text.user_input import example_sentences

from .tools import TEACHER, Browser, Row, Server, serving

STUDENTS = 30
TOKENS = 24
TEACHER_AFTER_SECONDS = 0.5
GIVING_UP_SECONDS = 150
PAGES = {"Heads": "/lab?text=", "Layers": "/lab/layers?prompt="}
SENTENCES = list(dict.fromkeys(example_sentences(shipped_corpus("novels"), 200)))

POLL = re.compile(r'data-polls="(\d+)"\s+data-seen="(\w+)"')
PLACE = re.compile(r"There are (\d+) people ahead of you|You are next in the queue")

Outcome = tuple[list[int], torch.Tensor]
"""The tokens that the model chose, and the probabilities that a page would show."""


@dataclass
class Visit:
    seconds: float = 0
    failed: bool = True
    places: list[int] = field(default_factory=list)


def wait_for(server: Server, who: dict[str, str], address: str) -> Visit:
    """Opens a page, and polls it as `navigation.js` does until it has its answer."""
    visit, start, pause = Visit(), time.perf_counter(), 0.0
    browser, headers = (
        Browser(server, **who),
        {"Accept": "text/html", "Accept-Encoding": "identity"},
    )
    while visit.seconds < GIVING_UP_SECONDS:
        status, content = browser.ask(address, **headers)
        visit.seconds, page = time.perf_counter() - start, content.decode()
        if place := PLACE.search(page):
            visit.places.append(int(place[1] or 1))
        if poll := POLL.search(page):
            pause, headers["X-Seen"] = int(poll[1]) / 1000, poll[2]
        elif status != 204:
            visit.failed = status != 200
            break
        time.sleep(pause)
    return visit


def joined(server: Server) -> dict[str, str]:
    """With the teacher key, or all these joins from one address would be slowed."""
    student = Browser(server)
    student.ask("/api/room/join", {}, **TEACHER)
    return student.headers


def in_a_room(server: Server, name: str, path: str) -> Iterator[Row]:
    addresses = (path + quote_plus(sentence) for sentence in SENTENCES)
    teacher = partial(wait_for, server, TEACHER)
    teacher(next(addresses))  # loads the model
    alone = statistics.median(teacher(next(addresses)).seconds for _ in range(5))
    students = [joined(server) for _ in range(STUDENTS)]
    with ThreadPoolExecutor(STUDENTS) as pool:
        asking = pool.map(partial(wait_for, server), students, addresses)
        time.sleep(TEACHER_AFTER_SECONDS)
        teachers = teacher(next(addresses))
        visits = list(asking)
    waits = [visit.seconds for visit in visits]
    yield f"{name}, seconds for one question alone", alone, ""
    yield f"{name}, the teacher's wait × that", teachers.seconds / alone, ""
    yield f"{name}, the median student's wait in seconds", statistics.median(waits), ""
    yield f"{name}, the last student's", max(waits), ""
    yield f"{name}, students who saw a place", sum(bool(visit.places) for visit in visits), ""
    yield f"{name}, errors", sum(visit.failed for visit in [*visits, teachers]), "0"


def padded(model: LabModel, texts: Sequence[str]) -> dict[str, torch.Tensor]:
    model.tokenizer.pad_token = model.tokenizer.eos_token
    return dict(model.tokenizer(texts, padding=True, padding_side="left", return_tensors="pt"))


def one_pass(model: LabModel, texts: Sequence[str]) -> list[Outcome]:
    """The model's part of Heads, Layers and Transformer."""
    fed = padded(model, texts)
    positions = (fed["attention_mask"].cumsum(1) - 1).clamp(min=0)
    with model.running() as network:
        output = network(
            **fed, position_ids=positions, output_attentions=True, logits_to_keep=1, use_cache=False
        )
    return [([int(row.argmax())], row.softmax(-1)) for row in output.logits[:, -1]]


def writing(model: LabModel, texts: Sequence[str]) -> list[Outcome]:
    with model.running() as network:
        output = network.generate(
            **padded(model, texts),
            min_new_tokens=TOKENS,
            max_new_tokens=TOKENS,
            pad_token_id=model.tokenizer.eos_token_id,
            output_logits=True,
            return_dict_in_generate=True,
        )
    likeliest = torch.stack([logits.softmax(-1).amax(-1) for logits in output.logits], dim=1)
    return list(zip(output.sequences[:, -TOKENS:].tolist(), likeliest, strict=True))


def replying(model: LabModel, questions: Sequence[str]) -> list[Outcome]:
    """Ask's own code, which pads the prompts of one page into a batch already."""
    replies = reply_to(model, [Prompt(question) for question in questions], TOKENS).replies
    return [
        ([token.id for token in own.tokens], torch.tensor([t.probability for t in own.tokens]))
        for own in replies
    ]


def batch_against_singly(
    name: str, answer: Callable[[Sequence[str]], list[Outcome]], texts: Sequence[str]
) -> Iterator[Row]:
    """The batch runs halfway through the single questions, so that other work slows both alike."""

    def timed(some: Sequence[str]) -> tuple[float, list[Outcome]]:
        start = time.perf_counter()
        outcomes = answer(some)
        return time.perf_counter() - start, outcomes

    answer(texts[:2])
    singly = [timed([text]) for text in texts[: STUDENTS // 2]]
    batch_seconds, batched = timed(texts)
    singly += [timed([text]) for text in texts[STUDENTS // 2 :]]
    waits = list(accumulate(seconds for seconds, _ in singly))
    alike = [
        float((solo[1] - together[1]).abs().max())
        for (_, (solo,)), together in zip(singly, batched, strict=True)
        if solo[0] == together[0]
    ]
    yield f"{name}, total time one at a time × the batch's", waits[-1] / batch_seconds, ""
    yield f"{name}, everyone's wait in the batch, seconds", batch_seconds, ""
    yield f"{name}, the mean wait one at a time", statistics.mean(waits), ""
    yield f"{name}, the first wait one at a time", waits[0], ""
    yield f"{name}, answers with other tokens in the batch", STUDENTS - len(alike), ""
    yield f"{name}, the largest difference in a probability", max(alike), ""


def batches() -> Iterator[Row]:
    gpt2, texts = load_model(DEFAULT_MODEL), SENTENCES[:STUDENTS]
    yield from batch_against_singly("One pass", partial(one_pass, gpt2), texts)
    yield from batch_against_singly("Writing", partial(writing, gpt2), texts)
    chatbot = load_model(TWINS[SIZE.default].chat)
    questions = [asked.question for asked in QUIZ["real"][:STUDENTS]]
    yield from batch_against_singly("A chatbot's reply", partial(replying, chatbot), questions)


def measure() -> Iterator[Row]:
    download(DEFAULT_MODEL)
    download(TWINS[SIZE.default].chat)
    with serving("--classroom") as server:
        for name, path in PAGES.items():
            yield from in_a_room(server, name, path)
    yield from batches()
