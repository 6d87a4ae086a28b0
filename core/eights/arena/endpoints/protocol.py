"""Where an endpoint answers, and what its replies mean, as openapi/bot-protocol.json describes them."""

from dataclasses import dataclass, field
from urllib.parse import unquote

from eights._retrying import DOWN_STATUSES
from eights.arena.contract import Answer, read_answer
from eights.arena.endpoints.addresses import parse_url
from eights.arena.endpoints.connection import EndpointDown, Reply, RequestFailed
from eights.arena.records import Cause

MAX_REQUEST_BYTES = 100_000
"""Express takes 102,400 unless it is told otherwise."""

_EXCERPT_CHARACTERS = 300


class RequestTooLarge(RequestFailed):
    """The endpoint refused the body for its size, so a part of the turns may do better."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    """Where an HTTP bot answers. Without a secret, requests are not signed."""

    url: str = field(repr=False)
    secret: str | None = field(default=None, repr=False)
    batch_size: int = 32


def read_reply(reply: Reply, count: int, endpoint: Endpoint) -> Answer:
    """Its answer to a request of `count` turns. Raises RequestFailed."""
    if reply.status in DOWN_STATUSES:
        raise EndpointDown(f"it answered with status {reply.status}", reply.retry_after)
    try:
        return _answer(reply, count)
    except ValueError as error:
        failure = RequestTooLarge if reply.status == 413 else RequestFailed
        raise failure(Cause.BAD_REPLY, str(error), _excerpt(reply.body, endpoint)) from None


def _answer(reply: Reply, count: int) -> Answer:
    if reply.status != 200:
        raise ValueError(f"The endpoint answered with status {reply.status}, not 200.{_hint(reply.status)}")
    return read_answer(reply.body, count)


def _hint(status: int) -> str:
    if 300 <= status < 400:
        return " Redirects are not followed: register the final URL, with or without its last slash."
    if status in (401, 403):
        return " Does it check signatures with the secret that the bot is registered with?"
    if status in (404, 405, 501):
        return " It must take a POST at the URL exactly as registered."
    if status == 413:
        return " Even a request of one turn was too large: let it take larger bodies."
    return ""


def _excerpt(body: bytes, endpoint: Endpoint) -> str | None:
    """The start of a body, without the URL or the secret, which error pages like to repeat."""
    url = parse_url(endpoint.url)
    private = {endpoint.url, url.host, *url.target.split("?"), (endpoint.secret or "").removeprefix("whsec_")}
    private |= {unquote(part) for part in private}
    text = body.decode(errors="replace")
    for part in sorted(private - {"", "/"}, key=len, reverse=True):
        text = text.replace(part, "[hidden]")
    return text[:_EXCERPT_CHARACTERS] or None
