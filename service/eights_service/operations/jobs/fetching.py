"""What a worker needs in order to run a bot. No route may call these: they authorise nobody."""

import sys

from eights.arena.endpoints import Endpoint
from eights.arena.uploads import LANGUAGES, Bundle, BundleLimits, read_bundle
from eights_service.operations.context import Context
from eights_service.store import bots, endpoints, kinds

# An upload was measured when it came, and stays playable if the limits have been lowered since.
_ANY_SIZE = BundleLimits(upload_bytes=sys.maxsize // 2, unpacked_bytes=sys.maxsize // 2)


def bundle_of(ctx: Context, version_id: int) -> Bundle:
    with ctx.db.connection() as conn:
        source = bots.get_source(conn, version_id)
        language = kinds.of_version(conn, version_id).language if source else None
    if source is None or language is None:
        raise LookupError(f"Version {version_id} is not an upload.")
    return read_bundle(source.content, source.filename, _ANY_SIZE, LANGUAGES[language])


def endpoint_of(ctx: Context, name: str, number: int) -> Endpoint:
    """As it is now: its owner may move it at any time."""
    with ctx.db.connection() as conn:
        bot = bots.find_bot(conn, name, number)
    if bot is None or bot.endpoint is None:
        raise LookupError(f"{name} is not an HTTP bot.")
    return Endpoint(bot.endpoint.url, bot.endpoint.secret, bot.endpoint.batch_size)


def max_concurrency_of(ctx: Context, bot_id: int) -> int:
    with ctx.db.connection() as conn:
        endpoint = endpoints.in_effect(conn, bot_id)
    if endpoint is None:
        raise LookupError(f"Bot {bot_id} is not an HTTP bot.")
    return endpoint.max_concurrency
