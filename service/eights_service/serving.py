"""What the API and the pages share while they serve a request."""

from flask import current_app, request

from eights_service.context import Context
from eights_service.operations.users import User
from eights_service.rates import RateLimiter


def current_context() -> Context:
    ctx: Context = current_app.extensions["eights.context"]
    return ctx


def count_request(user: User | None) -> None:
    """Count this request against its caller's rate. Raises TooManyRequests."""
    limiter: RateLimiter = current_app.extensions["eights.rates"]
    limiter.admit(user, request.remote_addr)
