"""What a worker needs in order to run a bot. No route may call these: they authorise nobody."""

import sys

from eights.arena.endpoints import Endpoint
from eights.arena.uploads import LANGUAGES, Bundle, BundleLimits, read_bundle
from eights_service.operations.context import Context
from eights_service.store import bots, kinds

# An upload was measured when it came, and stays playable if the limits have been lowered since.
_ANY_SIZE = BundleLimits(upload_bytes=sys.maxsize // 2, unpacked_bytes=sys.maxsize // 2)


def bundle_of(ctx: Context, version_id: int) -> Bundle:
    with ctx.db.connection() as conn:
        source = bots.get_source(conn, version_id)
        language = kinds.of_version(conn, version_id).language if source else None
    if source is None or language is None:
        raise LookupError(f"Version {version_id} is not an upload.")
    return read_bundle(source.content, source.filename, _ANY_SIZE, LANGUAGES[language])


def endpoint_of(ctx: Context, name: str) -> Endpoint:
    """As it is now: its owner may move it at any time."""
    stored = _stored_endpoint(ctx, name)
    return Endpoint(stored.url, stored.secret, stored.batch_size)


def max_concurrency_of(ctx: Context, name: str) -> int:
    return _stored_endpoint(ctx, name).max_concurrency


def _stored_endpoint(ctx: Context, name: str) -> bots.EndpointSettings:
    with ctx.db.connection() as conn:
        bot = bots.find_bot(conn, name)
    if bot is None or bot.endpoint is None:
        raise LookupError(f"{name} is not an HTTP bot.")
    return bot.endpoint
