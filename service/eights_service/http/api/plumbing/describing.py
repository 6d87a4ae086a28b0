"""A route's entry in the OpenAPI document."""

from http import HTTPStatus
from typing import Any

from eights_service.http.api.plumbing.reading import MAX_KEY_LENGTH
from eights_service.http.api.plumbing.route import Access, Route

JSON = "application/json"
FORM = "multipart/form-data"
SECURITY_SCHEME = "token"

PROBLEMS = {
    HTTPStatus.BAD_REQUEST: ("Malformed", "The body could not be read."),
    HTTPStatus.UNAUTHORIZED: ("Unauthorized", "A token is needed, or the one given is no good."),
    HTTPStatus.FORBIDDEN: ("Forbidden", "The token's user may not do this."),
    HTTPStatus.NOT_FOUND: ("NotFound", "There is no such thing."),
    HTTPStatus.CONFLICT: ("Conflict", "The present state does not allow it."),
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: ("TooLarge", "The body is past a limit."),
    HTTPStatus.UNPROCESSABLE_ENTITY: ("Invalid", "Some fields are wrong; `errors` names them."),
    HTTPStatus.TOO_MANY_REQUESTS: ("TooManyRequests", "Past the request rate; see `Retry-After`."),
    HTTPStatus.SERVICE_UNAVAILABLE: ("Unavailable", "The database is away; see `Retry-After`."),
}

_BYTES = {"type": "string", "format": "binary"}
_LOCATION = {"description": "Where the new thing is.", "required": True, "schema": {"type": "string"}}
_IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "description": "A repeat of this request with the same key makes nothing new, and gets the first result.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
}


def describe(route: Route, path: str, name: str) -> dict[str, Any]:
    """The OpenAPI operation. flask-smorest adds the docstring, the tag and the path's parameters."""
    operation: dict[str, Any] = {"operationId": name, "security": _security(route.access)}
    parameters = [{"in": "query", "schema": route.query}] + [_IDEMPOTENCY_KEY] * route.idempotent
    operation["parameters"] = parameters
    if content := _request_content(route):
        if route.example:
            content[route.file or JSON]["example"] = route.example
        # No body at all is read as {}.
        required = route.body is None or any(field.required for field in route.body().fields.values())
        operation["requestBody"] = {"required": required, "content": content}
    responses = {**_problems(route, path), **_answers(route)}
    operation["responses"] = {str(int(status)): responses[status] for status in sorted(responses)}
    return operation


def _security(access: Access) -> list[dict[str, list[str]]]:
    if access in (Access.PROBE, Access.OPEN):
        return []
    return [{}, {SECURITY_SCHEME: []}] if access is Access.PUBLIC else [{SECURITY_SCHEME: []}]


def _request_content(route: Route) -> dict[str, Any]:
    if route.file:
        form = {
            "type": "object",
            "properties": {"file": _BYTES},
            "required": ["file"],
            "additionalProperties": False,
        }
        return {route.file: {"schema": {"type": "string"}}, FORM: {"schema": form}}
    return {media: {"schema": schema} for media, schema in ((JSON, route.body), (FORM, route.form)) if schema}


def _answers(route: Route) -> dict[int, Any]:
    answers: dict[int, Any] = {}
    for status, schema in {route.status: route.answer, **route.also}.items():
        content: dict[str, Any] = {JSON: {"schema": schema}} if schema else {}
        if status == route.status:
            content.update({media: {} for media in route.media})
        answers[status] = {"description": HTTPStatus(status).phrase}
        if content:
            answers[status]["content"] = content
        if status == HTTPStatus.CREATED:
            answers[status]["headers"] = {"Location": _LOCATION}
    return answers


def _problems(route: Route, path: str) -> dict[int, str]:
    statuses = {422, *route.problems}
    if route.access is not Access.PROBE:
        statuses |= {429, 503}
    if route.access not in (Access.PROBE, Access.OPEN):
        statuses.add(401)
    if route.access in (Access.USER, Access.ADMIN):
        statuses.add(403)
    if "<" in path:
        statuses.add(404)
    if route.body or route.file:
        statuses |= {400, 413}
    return {status: PROBLEMS[HTTPStatus(status)][0] for status in statuses}
