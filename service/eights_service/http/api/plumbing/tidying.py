"""Last changes to the OpenAPI document, so that the clients generated from it have exact types."""

import json
from typing import Any

SUPERSEDED = {"x-superseded": True}
"""The metadata of a query parameter that still works, but is left out of the document.

It is for one that changes the type of its route's answer, once that answer has a route of its own.
"""

_NOT_MODIFIED = {"description": "The answer is still the one whose `ETag` was sent as `If-None-Match`."}


def tidy(document: dict[str, Any]) -> dict[str, Any]:
    schemas = document["components"]["schemas"]
    # flask-smorest always describes its own way of paging, which no list here uses.
    schemas.pop("PaginationMetadata", None)
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            _put_default_in_words(field)
    document["components"]["responses"]["NotModified"] = _NOT_MODIFIED
    for address, path in document["paths"].items():
        if address.startswith("/v1/") and "get" in path:
            path["get"]["responses"]["304"] = {"$ref": "#/components/responses/NotModified"}
        for method, operation in path.items():
            if method != "parameters":
                given = operation.get("parameters", [])
                operation["parameters"] = [each for each in given if not _is_superseded(each)]
    return document


def _put_default_in_words(field: dict[str, Any]) -> None:
    """openapi-typescript takes a field with a default to be always there, in a request too."""
    if "default" in field and (default := field.pop("default")) is not None:
        field["description"] = f"{field.get('description', '')} By default {json.dumps(default)}.".strip()


def _is_superseded(parameter: dict[str, Any]) -> bool:
    return all(key in parameter.get("schema", {}) for key in SUPERSEDED)
