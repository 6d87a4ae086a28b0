"""Gives each request an id, a line in the log, and a place in the metrics."""

import logging
import os
import re
import secrets
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, request
from prometheus_client import Counter, Histogram, Metric
from prometheus_client.multiprocess import MultiProcessCollector

from eights_service.config.logs import log_context

log = logging.getLogger(__name__)

_GIVEN_ID = re.compile(r"[A-Za-z0-9_.-]{8,64}")
_SUBJECT = re.compile(r"(?:/v1)?/(tournament|match|game)e?s/([^/]{1,40})")
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_PROBES = ("/health", "/metrics")

_requests = Counter("eights_requests", "Requests answered.", ["method", "route", "status"], registry=None)
_latency = Histogram(
    "eights_request_seconds",
    "Time to the start of the answer, leaving out requests that asked to wait.",
    ["method", "route"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=None,
)


def watch_requests(app: Flask) -> None:
    """A request keeps the X-Request-Id that a proxy gave it, or gets one. The answer carries it."""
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
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        return list(MultiProcessCollector(None).collect())  # type: ignore[no-untyped-call]
    return [*_requests.collect(), *_latency.collect()]


def _record(response: Response) -> Response:
    request_id, started = request.environ["eights.request"]
    seconds = time.perf_counter() - started
    response.headers["X-Request-Id"] = request_id
    # Labels, and the log, get only words of our own: a caller's may be endless, or secret.
    method = request.method if request.method in _METHODS else "other"
    route = request.url_rule.rule if request.url_rule else "unknown"
    _requests.labels(method, route, response.status_code).inc()
    if "wait" not in request.args:
        _latency.labels(method, route).observe(seconds)
    log.log(
        logging.DEBUG if route in _PROBES else logging.INFO,
        "request answered",
        extra={"method": method, "route": route, "status": response.status_code, "ms": round(seconds * 1000)},
    )
    return response
