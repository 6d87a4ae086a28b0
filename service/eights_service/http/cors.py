"""Lets pages on the origins in EIGHTS_CORS_ORIGINS call the API, with a token and never with cookies.

Flask-CORS takes an origin for a pattern if it looks like one, and leaves `Vary` off the answers that it
refuses, which a cache would then serve to everyone.
"""

from collections.abc import Collection

from flask import Response, request

from eights_service.http.serving import is_for_the_api

_READABLE = "ETag, Location, Retry-After, Content-Disposition, X-Request-Id"
_SENDABLE = "Authorization, Content-Type, Idempotency-Key, If-None-Match, X-Request-Id"
_PREFLIGHT_SECONDS = "7200"


def allow_origins(origins: Collection[str], response: Response) -> Response:
    if not is_for_the_api():
        return response
    response.vary.add("Origin")
    origin = "*" if "*" in origins else request.headers.get("Origin")
    if origin not in origins:
        return response
    response.headers.update(
        {"Access-Control-Allow-Origin": origin, "Access-Control-Expose-Headers": _READABLE}
    )
    if request.method == "OPTIONS":
        response.headers["Access-Control-Allow-Methods"] = response.headers.get("Allow", "")
        response.headers["Access-Control-Allow-Headers"] = _SENDABLE
        response.headers["Access-Control-Max-Age"] = _PREFLIGHT_SECONDS
    return response
