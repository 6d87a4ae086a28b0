"""What a route's entry in the OpenAPI document needs beyond what flask-smorest infers."""

from http import HTTPStatus
from typing import Any

from eights_service.http.api.plumbing.downloads import PLAIN_BYTES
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
    HTTPStatus.SERVICE_UNAVAILABLE: (
        "Unavailable",
        "The database is away, or its disk is full; see `Retry-After`.",
    ),
}

LOCATION_HEADER = {
    "Location": {"description": "Where the new thing is.", "required": True, "schema": {"type": "string"}}
}

_BYTES = {"type": "string", "format": "binary"}
_FILE_FORM = {
    "type": "object",
    "properties": {"file": _BYTES},
    "required": ["file"],
    "additionalProperties": False,
}
_IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "description": "A repeat of this request with the same key makes nothing new, and gets the first result.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
}


def describe(route: Route, path: str, name: str) -> dict[str, Any]:
    """The arguments for `Blueprint.doc`, which merges them into the operation."""
    responses: dict[int, Any] = _problems(route, path)
    if route.media:
        responses[route.status] = {"content": _download_content(route)}
    operation = {"operationId": name, "security": _security(route.access), "responses": responses}
    if route.idempotent:  # A list replaces the inferred one.
        operation["parameters"] = [{"in": "query", "schema": route.query}, _IDEMPOTENCY_KEY]
    if route.file or route.form:
        operation["requestBody"] = {"required": route.needs_body, "content": _upload_content(route)}
    return operation


def _security(access: Access) -> list[dict[str, list[str]]]:
    if access in (Access.PROBE, Access.OPEN):
        return []
    return [{}, {SECURITY_SCHEME: []}] if access is Access.PUBLIC else [{SECURITY_SCHEME: []}]


def _download_content(route: Route) -> dict[str, Any]:
    """Generators of clients know few types of file, so one that is not text is offered as plain bytes too."""
    content: dict[str, Any] = {}
    for media in route.media:
        if media.startswith("text/"):
            content[media] = {"schema": {"type": "string"}}
        else:
            content |= {each: {"schema": _BYTES} for each in (media, PLAIN_BYTES)}
    return content


def _upload_content(route: Route) -> dict[str, Any]:
    example = {"example": route.example} if route.example else {}
    if route.file:
        first, *others = [route.file] if isinstance(route.file, str) else route.file
        return {
            first: {"schema": {"type": "string"}, **example},
            **{media: {"schema": _BYTES} for media in others},
            FORM: {"schema": _FILE_FORM},
        }
    return {JSON: {"schema": route.body, **example}, FORM: {"schema": route.form}}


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
    return {status: PROBLEMS[HTTPStatus(status)][0] for status in sorted(statuses)}
