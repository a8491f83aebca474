"""Generated requests for every documented route. None may make the server fail."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings

from wordlens.app.api import Settings, create_app

from ..classroom.visitors import KEY

OPERATIONS = [
    it.ok()
    for it in schemathesis.openapi.from_dict(create_app(Settings()).openapi()).get_all_operations()
]
# The two causes for which the API promises a 503.
UNAVAILABLE = ("is not downloaded", "queue is full")


def as_sendable(part):
    if isinstance(part, tuple):
        return (part[0], as_sendable(part[1]), *part[2:])
    return str(part) if isinstance(part, int | float) else part


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda it: it.label)
def test_no_request_gives_a_server_error(operation, serve, request, no_models):
    # A preview's request waits for its job.
    request.getfixturevalue("jobs_at_once" if "preview" in operation.path else "jobs_wait")
    client = serve(classroom=True, key=KEY)
    client.post("/api/room/join")
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @settings(
        max_examples=12,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(modes[0] | modes[1])
    def ask(case):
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
        assert reply.status_code < 500 or any(cause in reply.text for cause in UNAVAILABLE)

    ask()


def test_half_a_character_is_refused_by_every_json_route(serve, jobs_wait):
    client = serve(classroom=True, key=KEY)
    client.post("/api/room/join")
    headers = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}
    taking_json = [
        it for it in OPERATIONS if "application/json" in it.get_request_payload_content_types()
    ]
    assert len(taking_json) > 8
    for it in taking_json:
        reply = client.request(
            it.method,
            it.path.format(name="reference"),
            content=rb'{"text": "hi \ud83d"}',
            headers=headers,
        )
        assert (reply.status_code, "half of a character" in reply.text) == (422, True), it.label
