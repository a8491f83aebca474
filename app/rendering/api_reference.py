"""The API reference, read out of the OpenAPI schema so that it cannot go stale."""

import re
from dataclasses import dataclass
from typing import Any

TAGS = (
    *("Server", "Spaces", "Map", "Words", "Sentences", "Write", "Attention", "Evidence", "Lab"),
    *("Train", "Experiments", "Lessons", "Room"),
)
"""In the order of the sections."""

Schema = dict[str, Any]


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    required: bool = False
    description: str = ""


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    description: str
    takes: list[Field]
    returns: list[Field]

    @property
    def summary(self) -> str:
        """The first sentence of the description."""
        return re.split(r"(?<=\.)\s+(?=[A-Z`])", self.description, maxsplit=1)[0]

    @property
    def details(self) -> str:
        return self.description.removeprefix(self.summary).strip()


def api_reference(openapi: Schema) -> dict[str, list[Route]]:
    """The routes, grouped by their tags."""

    def fields(message: Schema) -> list[Field]:
        content: Schema = next(iter(message.get("content", {}).values()), {})
        schema = content.get("schema", {})
        schema = openapi["components"]["schemas"].get(_kind(schema), schema)
        return [
            Field(
                name, _kind(field), name in schema.get("required", ()), field.get("description", "")
            )
            for name, field in schema.get("properties", {}).items()
        ]

    groups: dict[str, list[Route]] = {tag: [] for tag in TAGS}
    for path, methods in openapi["paths"].items():
        for method, route in methods.items():
            parameters = [
                Field(
                    parameter["name"],
                    _kind(parameter["schema"]),
                    parameter["required"],
                    parameter.get("description", ""),
                )
                for parameter in route.get("parameters", ())
                if parameter["in"] == "query"
            ]
            takes = parameters + fields(route.get("requestBody", {}))
            returns = fields(next(iter(route["responses"].values())))
            groups[route["tags"][0]].append(
                Route(method.upper(), path, route["description"], takes, returns)
            )
    return groups


def _kind(schema: Schema) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return " or ".join(map(_kind, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    return "file" if "contentMediaType" in schema else str(schema.get("type", "any"))
