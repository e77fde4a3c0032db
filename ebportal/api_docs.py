"""The API's manual, drawn from its OpenAPI schema."""

import re
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import escape
from django.utils.safestring import SafeString
from drf_spectacular.generators import SchemaGenerator

Schema = dict[str, Any]


@login_not_required
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api_docs.html", _manual() | {"root": request.build_absolute_uri("/api/v1/")})


@cache
def _manual() -> dict[str, Any]:
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    components = schema["components"]["schemas"]
    groups: dict[str, list[Schema]] = {}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            groups.setdefault(operation["tags"][0], []).append(_operation(method, path, operation, components))
    answers = {name: each for name, each in components.items() if "properties" in each and not name.endswith("Request")}
    return {"groups": groups, "objects": {name: _fields(each, components) for name, each in answers.items()}}


def _operation(method: str, path: str, operation: Schema, components: Schema) -> Schema:
    body = operation.get("requestBody", {}).get("content", {})
    parameters = [
        _field(each["name"], each.get("schema", {}) | each, each.get("required", False), components)
        for each in operation.get("parameters", [])
    ]
    answers = [
        {"status": status, "text": _prose(answer), "media": media, "type": _type(content.get("schema", {}), components)}
        for status, answer in operation["responses"].items()
        for media, content in (answer.get("content") or {"": {}}).items()
    ]
    return {
        "method": method.upper(),
        "path": path,
        "text": _prose(operation),
        "public": {} in operation.get("security", [{}]),
        "parameters": parameters,
        "media": list(body),
        "body": _fields(_resolved(next(iter(body.values()))["schema"], components), components) if body else [],
        "answers": answers,
    }


def _fields(schema: Schema, components: Schema) -> list[Schema]:
    required = schema.get("required", [])
    return [_field(name, each, name in required, components) for name, each in schema.get("properties", {}).items()]


def _field(name: str, schema: Schema, required: bool, components: Schema) -> Schema:
    return {"name": name, "type": _type(schema, components), "required": required, "text": _prose(schema)}


def _resolved(schema: Schema, components: Schema) -> Schema:
    """What a reference, or the first of some alternatives, stands for."""
    schema = (schema.get("allOf") or schema.get("oneOf") or [schema])[0]
    name = schema.get("$ref", "").rpartition("/")[2]
    return {**components[name], "object": name} if name else schema


def _type(schema: Schema, components: Schema) -> Schema:
    """A few words, and the name of the object that they link to, if any."""
    schema = _resolved(schema, components)
    if "enum" in schema:
        return {"words": " | ".join(str(choice) for choice in schema["enum"] if choice)}
    if "items" in schema:
        item = _type(schema["items"], components)
        return item | {"words": f"list of {item['words']}"}
    if "object" in schema:
        return {"words": schema["object"], "link": schema["object"]}
    return {"words": "file" if schema.get("format") == "binary" else schema.get("type", "")}


def _prose(schema: Schema) -> SafeString:
    """A description with its `code` marked, less the list of choices that the type already gives."""
    text = re.sub(r"(?m)^\* .*", "", schema.get("description", "")).strip()
    return SafeString(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))
