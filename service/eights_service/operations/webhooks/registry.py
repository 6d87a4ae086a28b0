"""An organiser's care of a tournament's webhooks."""

from collections.abc import Sequence

from eights.arena.endpoints import new_secret
from eights_service.config.limits import setting_name
from eights_service.model.errors import Conflict, NotFound
from eights_service.model.users import User
from eights_service.operations.access import MANAGE_TOURNAMENT, require_user
from eights_service.operations.bots.endpoints import EndpointChange
from eights_service.operations.context import Context
from eights_service.operations.tournaments.viewing import get_permitted, lock_permitted
from eights_service.store import webhooks as store
from eights_service.store.webhooks import EVENTS as EVENTS
from eights_service.store.webhooks import Webhook as Webhook


def add_webhook(
    ctx: Context,
    user: User | None,
    tournament_id: str,
    url: str,
    secret: str | None = None,
    events: Sequence[str] = EVENTS,
) -> Webhook:
    """Its URL and secret are held to the same rules as an HTTP bot's."""
    owner = require_user(user)
    get_permitted(ctx, owner, MANAGE_TOURNAMENT, tournament_id)
    EndpointChange(url=url, secret=secret).check(ctx.settings)
    most = ctx.settings.limits.max_webhooks_per_tournament
    with ctx.db.transaction() as conn:
        lock_permitted(conn, owner, MANAGE_TOURNAMENT, tournament_id)
        present = store.of_tournament(conn, tournament_id)
        if any(each.url == url for each in present):
            raise Conflict("This tournament has a webhook with that URL already.", field="url")
        if len(present) >= most:
            raise Conflict(
                f"A tournament may have {most} webhooks ({setting_name('max_webhooks_per_tournament')}). "
                "Remove one."
            )
        wanted = [event for event in EVENTS if event in events]
        return store.add(conn, tournament_id, owner.id, url, secret or new_secret(), wanted)


def list_webhooks(ctx: Context, user: User | None, tournament_id: str) -> list[Webhook]:
    get_permitted(ctx, require_user(user), MANAGE_TOURNAMENT, tournament_id)
    with ctx.db.connection() as conn:
        return store.of_tournament(conn, tournament_id)


def get_webhook(ctx: Context, user: User | None, tournament_id: str, webhook_id: str) -> Webhook:
    for webhook in list_webhooks(ctx, user, tournament_id):
        if str(webhook.id) == webhook_id:
            return webhook
    raise NotFound("This tournament has no such webhook.")


def remove_webhook(ctx: Context, user: User | None, tournament_id: str, webhook_id: str) -> None:
    webhook = get_webhook(ctx, user, tournament_id, webhook_id)
    with ctx.db.connection() as conn:
        store.delete(conn, webhook.id)
