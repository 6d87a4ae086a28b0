"""Answers to requests that never reach the app, such as one with an overlong URL. gunicorn's are HTML."""

import json
import logging
from http import HTTPStatus

from gunicorn.http import errors

LONGEST_REQUEST_LINE = 4094

_UNREADABLE = (
    errors.ParseException,
    errors.InvalidChunkSize,
    errors.InvalidChunkExtension,
    errors.ChunkMissingTerminator,
)
_OURS = (errors.InvalidResponseHeader, errors.InvalidResponseHeaderName, errors.ConfigurationProblem)
_REFUSALS = (
    (
        errors.LimitRequestLine,
        HTTPStatus.REQUEST_URI_TOO_LONG,
        f"The address is too long: with the method, it may have {LONGEST_REQUEST_LINE:,} bytes.",
    ),
    (
        errors.LimitRequestHeaders,
        HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
        "There are too many headers, or one is too long. In a browser, clear this site's cookies.",
    ),
    (errors.ExpectationFailed, HTTPStatus.EXPECTATION_FAILED, "The Expect header must be 100-continue."),
    (errors.UnsupportedTransferCoding, HTTPStatus.NOT_IMPLEMENTED, "The Transfer-Encoding must be chunked."),
    (_UNREADABLE, HTTPStatus.BAD_REQUEST, "This is not a well-formed HTTP request."),
)

log = logging.getLogger(__name__)


def answer_to(error: BaseException) -> bytes:
    """A whole HTTP answer that holds a problem, and closes the connection."""
    status, detail = _explain(error)
    problem = {"type": "about:blank", "title": status.phrase, "status": status, "detail": detail}
    body = json.dumps(problem)
    return (
        f"HTTP/1.1 {status.value} {status.phrase}\r\nConnection: close\r\n"
        f"Content-Type: application/problem+json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


def _explain(error: BaseException) -> tuple[HTTPStatus, str]:
    for kind, status, detail in _REFUSALS:
        if isinstance(error, kind) and not isinstance(error, _OURS):
            # The error's own text quotes the request, which may hold a secret.
            log.info("request refused unread", extra={"status": status.value, "cause": type(error).__name__})
            return status, detail
    log.error("Unexpected error", exc_info=error)
    return HTTPStatus.INTERNAL_SERVER_ERROR, "Something went wrong on the server. Its log has the details."
