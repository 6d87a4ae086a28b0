"""Every error as an RFC 9457 problem."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from typing import IO

from flask import Flask, Response, current_app, jsonify, request
from marshmallow import fields
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from eights_service.http.schemas.fields import Integer, Schema, Text
from eights_service.http.serving import is_for_the_api
from eights_service.model.errors import Invalid, Refusal
from eights_service.store.errors import DatabaseConflict, DatabaseFull, TransientDatabaseError

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_REFUSED_UNREAD = (HTTPStatus.UNAUTHORIZED, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.TOO_MANY_REQUESTS)
_DISCARD_SECONDS = 10
_CHUNK_BYTES = 64 * 1024


class AdviceSchema(Schema):
    cause = Text("The message, without how to give the option.", required=True)
    option = Text("The option of the request that would mend it, such as `encoding`.", required=True)
    readings = fields.Dict(
        Text(),
        Text(),
        required=True,
        metadata={"description": "What a sample of the file says under some values of the option."},
    )


class ProblemSchema(Schema):
    type = Text(required=True)
    title = Text("The status in words.", required=True)
    status = Integer(required=True)
    detail = Text("What is wrong, and what to do about it.", required=True)
    errors = fields.Dict(
        Text(), Text(), metadata={"description": "On a 422, a message by field. A nested field is dotted."}
    )
    advice = fields.Dict(
        Text(),
        fields.Nested(AdviceSchema),
        metadata={"description": "For those of `errors` that an option for reading a file would mend."},
    )


@dataclass(frozen=True, slots=True)
class _Problem:
    status: int
    detail: str
    headers: dict[str, str] = field(default_factory=dict)
    members: dict[str, object] = field(default_factory=dict)
    """Those of its body beyond the standard ones."""


def register(app: Flask) -> None:
    """Answer every error with a problem or, outside the API, with the page that `eights.error_page` makes."""
    for kind in (Exception, HTTPException):  # The second takes the place of flask-smorest's handler.
        app.register_error_handler(kind, _answer)


def _answer(error: Exception) -> Response:
    problem = _explain(error)
    error_page: Callable[[int, str], str] | None = current_app.extensions.get("eights.error_page")
    if error_page and _wants_a_page():
        response = current_app.make_response(error_page(problem.status, problem.detail))
    else:
        body = {
            "type": "about:blank",
            "title": HTTPStatus(problem.status).phrase,
            "status": problem.status,
            "detail": problem.detail,
        }
        response = jsonify({**body, **problem.members})
        response.content_type = MEDIA_TYPE
    response.status_code = problem.status
    response.headers.update(problem.headers)
    if problem.status in _REFUSED_UNREAD and request.content_length:
        response.call_on_close(partial(_discard, request.input_stream, request.content_length))
    return response


def _discard(body: IO[bytes], length: int) -> None:
    """Many clients read no answer until they have sent everything, and would see only a broken pipe."""
    deadline = time.monotonic() + _DISCARD_SECONDS
    with suppress(OSError):
        while length > 0 and time.monotonic() < deadline and (chunk := body.read(min(length, _CHUNK_BYTES))):
            length -= len(chunk)


def _wants_a_page() -> bool:
    if is_for_the_api():
        return False
    return request.url_rule is not None or "text/html" in request.headers.get("Accept", "")


def _explain(error: Exception) -> _Problem:
    if isinstance(error, Refusal):
        headers = {"WWW-Authenticate": "Bearer"} if error.status == HTTPStatus.UNAUTHORIZED else {}
        if error.retry_after is not None:
            headers["Retry-After"] = str(error.retry_after)
        return _Problem(error.status, error.detail, headers, _members(error))
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        return _Problem(405, f"This address takes {allowed}, not {request.method}.", {"Allow": allowed})
    if isinstance(error, NotFound):
        return _Problem(404, "There is nothing at this address. The API's routes are listed at /docs.")
    if isinstance(error, HTTPException):
        return _Problem(error.code or 500, error.description or error.name)
    if isinstance(error, TransientDatabaseError):
        detail, seconds = _database_trouble(error)
        log.warning(detail.partition(".")[0])
        return _Problem(503, detail, {"Retry-After": str(seconds)})
    log.error("Unexpected error", exc_info=error)
    return _Problem(500, "Something went wrong on the server. Its log has the details.")


def _members(refusal: Refusal) -> dict[str, object]:
    if not isinstance(refusal, Invalid):
        return {}
    advice = {path: AdviceSchema().dump(each) for path, each in refusal.advice.items()}
    return {"errors": refusal.errors, **({"advice": advice} if advice else {})}


def _database_trouble(error: TransientDatabaseError) -> tuple[str, int]:
    """What to say, and the seconds after which to try again."""
    if isinstance(error, DatabaseFull):
        return (
            "The server's disk is full, or its database is read-only. Nothing can be stored until its "
            "admin makes room; what is there can still be read.",
            30,
        )
    if isinstance(error, DatabaseConflict):
        return "This request ran into another that was changing the same things. Try again.", 1
    return "The database is away. Try again shortly.", 2
