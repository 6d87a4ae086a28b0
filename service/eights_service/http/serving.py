"""What the API and the pages share while they serve a request."""

from contextlib import ExitStack

from flask import Flask, current_app, g, request

from eights_service.http.rates import RateLimiter
from eights_service.http.uploading import UploadQueue
from eights_service.model.users import User
from eights_service.operations.context import Context

_API_PATHS = ("/v1", "/health", "/metrics", "/openapi.json")


def attach_context(app: Flask, ctx: Context) -> None:
    app.extensions["eights.context"] = ctx
    app.extensions["eights.rates"] = RateLimiter(ctx)
    app.extensions["eights.uploads"] = UploadQueue()
    app.teardown_request(_release_upload_place)


def current_context() -> Context:
    ctx: Context = current_app.extensions["eights.context"]
    return ctx


def is_for_the_api() -> bool:
    return request.path.startswith(_API_PATHS)


def count_request(user: User | None) -> None:
    """Count this request against its caller's rate, and wait for its turn if it is large.

    Raises TooManyRequests.
    """
    limiter: RateLimiter = current_app.extensions["eights.rates"]
    limiter.admit(user, request.remote_addr)
    # Only a user's body is read into memory past the ordinary limit.
    if user and _may_be_large() and "held" not in g:
        uploads: UploadQueue = current_app.extensions["eights.uploads"]
        g.held = ExitStack()
        g.held.enter_context(uploads.place(user.id))


def uncount_request(user: User) -> None:
    """Take this request off its caller's rate again: the server asked for it."""
    limiter: RateLimiter = current_app.extensions["eights.rates"]
    limiter.refund(user)


def _may_be_large() -> bool:
    if request.content_length is None:
        return "Transfer-Encoding" in request.headers
    return request.content_length > current_context().settings.limits.max_body_bytes


def _release_upload_place(_error: BaseException | None) -> None:
    if held := g.pop("held", None):
        held.close()
