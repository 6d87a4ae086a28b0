"""Gives each request an id, a line in the log, and a place in the metrics."""

import logging
import re
import secrets
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, current_app, request
from prometheus_client import Metric

from eights_service.config.logs import log_context
from eights_service.http.request_counts import RequestCounts

log = logging.getLogger(__name__)

_GIVEN_ID = re.compile(r"[A-Za-z0-9_.-]{8,64}")
_SUBJECT = re.compile(r"(?:/v1)?/(tournament|match|game)e?s/([^/]{1,40})")
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_PROBES = ("/health", "/metrics")
_POLL = "/v1/bots/<name>/poll"


def watch_requests(app: Flask) -> None:
    """A request keeps the X-Request-Id that a proxy gave it, or gets one. The answer carries it.

    Call it once the app has all its routes, and before the process forks.
    """
    known = [(method, rule.rule) for rule in app.url_map.iter_rules() for method in rule.methods or ()]
    unknown = [(method, "unknown") for method in (*_METHODS, "other")]
    app.extensions["eights.request_counts"] = RequestCounts(known + unknown)
    answer = app.wsgi_app

    def answer_in_context(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        given = environ.get("HTTP_X_REQUEST_ID", "")
        request_id = given if _GIVEN_ID.fullmatch(given) else secrets.token_hex(8)
        environ["eights.request"] = request_id, time.perf_counter()
        subject = _SUBJECT.match(environ.get("PATH_INFO", ""))
        with log_context(request=request_id, **({subject[1]: subject[2]} if subject else {})):
            return answer(environ, start_response)

    app.wsgi_app = answer_in_context  # type: ignore[method-assign]
    app.after_request(_record)


def request_metrics() -> list[Metric]:
    """The requests' metrics, summed over the processes of this `eights-server api`."""
    return _counts().metrics()


def _counts() -> RequestCounts:
    counts: RequestCounts = current_app.extensions["eights.request_counts"]
    return counts


def _record(response: Response) -> Response:
    request_id, started = request.environ["eights.request"]
    seconds = time.perf_counter() - started
    response.headers["X-Request-Id"] = request_id
    # Labels, and the log, get only words of our own: a caller's may be endless, or secret.
    method = request.method if request.method in _METHODS else "other"
    route = request.url_rule.rule if request.url_rule else "unknown"
    _counts().add(method, route, response.status_code, None if "wait" in request.args else seconds)
    log.log(
        logging.DEBUG
        if route in _PROBES or (route == _POLL and response.status_code < 400)
        else logging.INFO,
        "request answered",
        extra={"method": method, "route": route, "status": response.status_code, "ms": round(seconds * 1000)},
    )
    return response
