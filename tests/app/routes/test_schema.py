"""Generated requests for every documented route. None may fail, or get an undescribed reply."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from requests import Request
from schemathesis.specs.openapi import checks
from torch.nn.modules.module import register_module_forward_hook

from wordlens.model.lab.chat.twins import TWINS, Twins

from ...fixtures.offered import openapi, operations, resolved
from ...model.lab.conftest import (  # noqa: F401
    tiny_chat_folder,
    tiny_encoder_folder,
    tiny_folder,
    tiny_tokenizer,
)
from ..classroom.visitors import KEY

SCHEMA = schemathesis.openapi.from_dict(openapi())
OPERATIONS = [found.ok() for found in SCHEMA.get_all_operations()]
# Every other lab route has to run a model, so a new one cannot go untested.
LAB_WITHOUT_A_MODEL = tuple(
    f"/api/lab/{name}"
    for name in ("models", "downloads", "anatomy", "paths", "grow-seeds", "ask/scores")
)
RUNNING_A_MODEL = [
    operation
    for operation in OPERATIONS
    if operation.path.startswith("/api/lab/") and not operation.path.startswith(LAB_WITHOUT_A_MODEL)
]
AS_DESCRIBED = [
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# The two causes for which the API promises a 503.
UNAVAILABLE = ("is not downloaded", "queue is full")
PROMPT, CANDIDATES = "The suitcase was in the", ["car", "suitcase"]
QUESTION = {"question": "Why?", "tokens": 2}
SENTENCE_ROUTES = ("sentences", "leave-out")
# What a POST requires.
SOUND_BODIES = {
    "/api/lab/ablate": {"prompt": PROMPT, "candidates": CANDIDATES},
    "/api/lab/ask": QUESTION,
    "/api/lab/block": {"prompt": PROMPT},
    "/api/lab/context": {"word": "car", "sentences": ["The car was big.", "It was a car."]},
    "/api/lab/fill": {"text": "The [MASK] was big."},
    "/api/lab/grow": {"seed": 1},
    "/api/lab/induction": {},
    "/api/lab/knockout": {"prompt": PROMPT, "candidates": CANDIDATES},
    "/api/lab/layers": {"prompt": PROMPT},
    "/api/lab/order": {"text": PROMPT},
    "/api/lab/pair": {"prompts": [PROMPT, "The car was in the"], "candidates": CANDIDATES},
    **{f"/api/lab/{name}": {"sentences": [PROMPT, "A car."]} for name in SENTENCE_ROUTES},
    "/api/lab/skip": {"prompt": PROMPT},
    "/api/lab/surprise": {"text": PROMPT},
    "/api/lab/write": {"prompt": PROMPT},
}
# A GET has a default for everything, but some are too long for the tiny tokenizer, or are stored.
SOUND_QUERIES = {
    "/api/lab/ask": QUESTION,
    "/api/lab/grow": {"seed": 1},
    **{f"/api/lab/{name}": {"prompt": PROMPT} for name in ("transformer", "sums", "block", "skip")},
}


def label(operation):
    return operation.label


def generated_cases(operation):
    """A dozen requests, some valid and some not, and the same ones on every run."""
    cases = []
    valid, invalid = (
        operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
    )

    @settings(
        max_examples=12,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(valid | invalid)
    def keep(case):
        cases.append(case)

    keep()
    return cases


def as_sendable(part):
    if isinstance(part, tuple):
        return (part[0], as_sendable(part[1]), *part[2:])
    return str(part) if isinstance(part, int | float) else part


def assert_is_as_described(case, reply):
    sent = Request(reply.request.method, str(reply.request.url)).prepare()
    headers = {name: reply.headers.get_list(name) for name in reply.headers}
    received = schemathesis.Response(reply.status_code, headers, reply.content, sent, 0, True)
    case.validate_response(received, checks=AS_DESCRIBED)


def assert_no_server_error(client, case):
    if "name" in (case.path_parameters or {}):
        case.path_parameters["name"] = "reference"  # a random one would only ever be a 404
    request = case.as_transport_kwargs(base_url="http://localhost")
    request.pop("cookies")
    request["headers"] = {**request["headers"], "Authorization": f"Bearer {KEY}"}
    if isinstance(request.get("data"), bytes | str):
        request["content"] = request.pop("data")
    if request.get("files"):  # httpx sends only text and bytes in a multipart form
        request["files"] = [(name, as_sendable(part)) for name, part in request["files"]]
    reply = client.request(**request)
    assert reply.status_code < 500 or any(cause in reply.text for cause in UNAVAILABLE), request
    assert_is_as_described(case, reply)


@pytest.mark.slow
@pytest.mark.parametrize(
    "operation",
    [operation for operation in OPERATIONS if operation not in RUNNING_A_MODEL],
    ids=label,
)
def test_no_request_gives_a_server_error(operation, serve, request, no_models):
    # A preview's request waits for its job.
    request.getfixturevalue("jobs_at_once" if "preview" in operation.path else "jobs_wait")
    client = serve(classroom=True, key=KEY)
    client.post("/api/room/join")
    for case in generated_cases(operation):
        assert_no_server_error(client, case)


@pytest.fixture
def forward_passes():
    """Gains an entry whenever a torch module runs in this process."""
    passes = []
    with register_module_forward_hook(lambda *_: passes.append(True)):
        yield passes


def field_names(operation):
    route = operations()[operation.label]
    if "requestBody" not in route:
        return {parameter["name"] for parameter in route["parameters"]}
    body = route["requestBody"]["content"]["application/json"]["schema"]
    return set(resolved(body)["properties"])


def varied(sound, operation, cases):
    """The sound fields, with one at a time replaced by a generated value.

    A wholly generated request nearly always has some field that is refused before any model runs.
    """
    variants, replaceable = [], field_names(operation) - {"model"}
    for case in cases:
        fields = case.query or case.body
        for name, value in fields.items() if isinstance(fields, dict) else ():
            if name in replaceable and sound | {name: value} not in variants:
                variants.append(sound | {name: value})
    return variants


@pytest.mark.slow
@pytest.mark.parametrize("operation", RUNNING_A_MODEL, ids=label)
def test_no_request_to_a_model_gives_a_server_error(
    operation,
    serve,
    no_models,
    jobs_at_once,
    forward_passes,
    monkeypatch,
    tiny_folder,  # noqa: F811
    tiny_encoder_folder,  # noqa: F811
    tiny_chat_folder,  # noqa: F811
):
    monkeypatch.setattr("wordlens.model.lab.experiments.grow.STEPS", 1)
    fills_a_blank = operation.path == "/api/lab/fill"
    model = tiny_folder("bert", encoder=True) if fills_a_blank else tiny_folder("gpt2")
    model = tiny_encoder_folder if operation.path.endswith(SENTENCE_ROUTES) else model
    for size in TWINS:
        monkeypatch.setitem(TWINS, size, Twins(tiny_chat_folder, tiny_chat_folder))
    client = serve(classroom=True, key=KEY, models=(model, tiny_chat_folder))
    client.headers["Authorization"] = f"Bearer {KEY}"
    is_get = operation.method.upper() == "GET"

    def ask(fields):
        sent = {"params" if is_get else "json": fields}
        return client.request(operation.method, operation.path, **sent)

    sound = {"model": model} | (SOUND_QUERIES if is_get else SOUND_BODIES).get(operation.path, {})
    reply = ask(sound)
    assert reply.status_code == 200, reply.text
    assert_is_as_described(operation.Case(), reply)
    assert forward_passes, "It answered without running the model."
    cases = generated_cases(operation)
    for case in cases:
        assert_no_server_error(client, case)
    for fields in varied(sound, operation, cases):
        assert ask(fields).status_code < 500, fields


def test_half_a_character_is_refused_by_every_json_route(serve, jobs_wait):
    client = serve(classroom=True, key=KEY)
    client.post("/api/room/join")
    headers = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}
    taking_json = [
        operation
        for operation in OPERATIONS
        if "application/json" in operation.get_request_payload_content_types()
    ]
    assert len(taking_json) > 8
    for operation in taking_json:
        reply = client.request(
            operation.method,
            operation.path.format(name="reference"),
            content=rb'{"text": "hi \ud83d"}',
            headers=headers,
        )
        refusal = (reply.status_code, "half of a character" in reply.text)
        assert refusal == (422, True), operation.label
