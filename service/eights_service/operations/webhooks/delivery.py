"""Sends a webhook its messages: one at a time, in order, and at least once."""

import logging
from contextlib import closing
from http import HTTPStatus

from eights.arena.endpoints import AddressGuard
from eights.arena.endpoints.connection import Connection as HttpConnection
from eights.arena.endpoints.connection import RequestFailed
from eights.arena.endpoints.signing import new_message_id, signature_headers
from eights.arena.players import never_abandon
from eights_service.operations.access import MANAGE_TOURNAMENT, may
from eights_service.operations.context import Context
from eights_service.operations.tournaments.history import RECORD_SECONDS
from eights_service.operations.webhooks.events import next_event
from eights_service.store import tournaments, users
from eights_service.store import webhooks as store
from eights_service.store.webhooks import Webhook

PAUSES_SECONDS = (2, 10, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)
"""Between the tries of one message, which is then given up."""

_ANSWER_MS = 10_000
# Longer than the connections to all of a host's addresses, and the answer, can take.
_LEASE_SECONDS = 40
_DISALLOWED_PAUSE_SECONDS = 60
_HEADERS = {"Content-Type": "application/json", "User-Agent": "eights"}

log = logging.getLogger(__name__)


def claim(ctx: Context) -> Webhook | None:
    """Lease a webhook that has something to be told, for `deliver`."""
    with ctx.db.connection() as conn:
        return store.lease_next(conn, _LEASE_SECONDS, RECORD_SECONDS)


def deliver(ctx: Context, webhook: Webhook) -> None:
    """Try its next message once. It holds no lock or connection to Postgres while it waits for the answer."""
    if not (message := _next_message(ctx, webhook)):
        return
    error, retry_after = _post(ctx, webhook, *message)
    with ctx.db.connection() as conn:
        if error and webhook.failures < len(PAUSES_SECONDS):
            pause = max(PAUSES_SECONDS[webhook.failures], min(retry_after, PAUSES_SECONDS[-1]))
            store.release(conn, webhook, pause=pause, error=error)
        else:
            store.finish_message(conn, webhook, error and f"A message was given up. {error}")
    if error:
        log.info("a webhook failed", extra={"tournament": webhook.tournament_id, "webhook": webhook.id})


def _next_message(ctx: Context, webhook: Webhook) -> tuple[str, str] | None:
    """Its id and text, stored, so that every try sends the same. With none, the lease has been ended."""
    with ctx.db.connection() as conn:
        tournament = tournaments.get(conn, webhook.tournament_id)
        owner = users.get(conn, webhook.owner_id)
        if not (tournament and owner) or owner.disabled or not may(owner, MANAGE_TOURNAMENT, tournament):
            reason = "Whoever added it no longer manages this tournament."
            store.release(conn, webhook, pause=_DISALLOWED_PAUSE_SECONDS, error=reason, tried=False)
            return None
    if webhook.message_id and webhook.message:
        return webhook.message_id, webhook.message
    event = next_event(ctx, webhook, owner, tournament)
    with ctx.db.transaction() as conn:
        if not store.hold(conn, webhook):
            return None
        if event:
            event.note_told(conn)
        if not event or event.type not in webhook.events:
            store.release(conn, webhook)
            return None
        message = new_message_id(), event.message(tournament, ctx.settings.public_url)
        store.set_message(conn, webhook.id, *message)
    return message


def _post(ctx: Context, webhook: Webhook, message_id: str, message: str) -> tuple[str | None, float]:
    """What went wrong, if anything, and the seconds that the receiver asks to be left alone."""
    body = message.encode()
    headers = _HEADERS | signature_headers(webhook.secret, message_id, body)
    try:
        with closing(HttpConnection(AddressGuard(ctx.settings.bot_networks))) as connection:
            reply = connection.post(webhook.url, headers, body, _ANSWER_MS, never_abandon)
    except RequestFailed as failure:
        return f"It could not be called: {failure.message.rstrip('.')}.", 0
    if HTTPStatus.OK <= reply.status < HTTPStatus.MULTIPLE_CHOICES:
        return None, 0
    return f"It answered with status {reply.status}.", reply.retry_after
