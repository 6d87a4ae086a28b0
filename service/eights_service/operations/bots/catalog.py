"""Reading bots, and an owner's care of them. What is given back holds nothing that the caller may not see."""

from dataclasses import replace

from eights_service.model.errors import Conflict, Forbidden, NotFound
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import require_reader, require_user
from eights_service.operations.bots.endpoints import EndpointChange
from eights_service.operations.context import Context
from eights_service.store import bots as store
from eights_service.store import logs, users
from eights_service.store.bots import CHECKING as CHECKING
from eights_service.store.bots import HOUSE as HOUSE
from eights_service.store.bots import HTTP as HTTP
from eights_service.store.bots import KINDS as KINDS
from eights_service.store.bots import STATUSES as STATUSES
from eights_service.store.bots import UPLOADED as UPLOADED
from eights_service.store.bots import Bot as Bot
from eights_service.store.bots import Source as Source
from eights_service.store.bots import Version as Version
from eights_service.store.database import Connection
from eights_service.store.logs import LogEntry as LogEntry


def manages(user: User | None, bot: Bot) -> bool:
    """Whether the user may see the bot's source, endpoint, logs and faults, and change it."""
    return user is not None and (user.is_admin or user.id == bot.owner_id)


def find(conn: Connection, reference: str, *, retired_too: bool = False) -> Bot:
    """The bot that `name` or `name@2` refers to, whoever asks. Raises NotFound."""
    name, _, digits = reference.rpartition("@")
    numbered = bool(name) and digits.isascii() and digits.isdigit() and len(digits) < 10
    bot = store.find_bot(conn, name, int(digits)) if numbered else store.find_bot(conn, reference)
    if bot is None:
        raise NotFound(f"There is no bot '{reference}'.")
    if bot.retired_at and not retired_too:
        raise NotFound(f"The bot '{bot.name}' is retired. Its results stand; a new version brings it back.")
    return bot


def find_managed(conn: Connection, user: User | None, reference: str, *, retired_too: bool = False) -> Bot:
    """As `find`, for what only the owner and admins may do."""
    require_user(user)
    bot = find(conn, reference, retired_too=retired_too)
    if not manages(user, bot):
        raise Forbidden(f"'{bot.name}' is not your bot.")
    return bot


def get_bot(ctx: Context, user: User | None, reference: str, *, retired_too: bool = False) -> Bot:
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        return _as_seen_by(user, find(conn, reference, retired_too=retired_too))


def list_bots(
    ctx: Context, user: User | None, paging: Paging, *, owner: str | None = None, kind: str | None = None
) -> Page[Bot]:
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        bots = store.list_bots(conn, paging, owner, kind)
    return paging.page([_as_seen_by(user, bot) for bot in bots], lambda bot: bot.id)


def list_versions(
    ctx: Context, user: User | None, name: str, paging: Paging, *, retired_too: bool = False
) -> Page[Version]:
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        bot = find(conn, name, retired_too=retired_too)
        versions = store.list_versions(conn, bot.id, paging)
    seen = [_as_seen_by(user, replace(bot, version=version)).version for version in versions]
    return paging.page(seen, lambda version: version.number)


def get_source(
    ctx: Context, user: User | None, name: str, number: int, *, retired_too: bool = False
) -> Source:
    with ctx.db.connection() as conn:
        bot = find_managed(conn, user, f"{name}@{number}", retired_too=retired_too)
        source = store.get_source(conn, bot.version.id)
    if source is None:
        raise NotFound(f"'{bot.name}' was not uploaded, so there is no source to show.")
    return source


def list_logs(
    ctx: Context,
    user: User | None,
    name: str,
    paging: Paging,
    *,
    version: int | None = None,
    retired_too: bool = False,
) -> Page[LogEntry]:
    with ctx.db.connection() as conn:
        bot = find_managed(conn, user, name, retired_too=retired_too)
        return paging.page(logs.list_logs(conn, bot.id, paging, version), lambda entry: entry.id)


def change_endpoint(ctx: Context, user: User | None, name: str, change: EndpointChange) -> Bot:
    """Makes no new version, and takes effect in tournaments that are running."""
    with ctx.db.connection() as conn:
        find_managed(conn, user, name)
    change.check(ctx.settings)
    with ctx.db.transaction() as conn:
        bot = _lock(conn, user, name)
        if bot.endpoint is None:
            raise Conflict(f"'{bot.name}' is not an HTTP bot. To change an upload, submit a new version.")
        endpoint = change.applied_to(bot.endpoint)
        store.set_endpoint(conn, bot.id, endpoint)
        if change.move_time_ms is not None:
            if bot.kind != HTTP:
                raise Conflict(f"Version {bot.version.number} is an upload, and an upload never changes.")
            store.set_move_time(conn, bot.version.id, change.move_time_ms)
        return find(conn, name)


def recheck(ctx: Context, user: User | None, reference: str) -> Bot:
    """Run admission again on the newest version, or on the one that `name@2` refers to."""
    with ctx.db.transaction() as conn:
        store.check_again(conn, _lock(conn, user, reference).version.id)
        bot = find(conn, reference)
    wake_admission(ctx, bot)
    return bot


def retire(ctx: Context, user: User | None, name: str) -> None:
    with ctx.db.transaction() as conn:
        bot = _lock(conn, user, name)
        if "@" in name:
            raise Conflict(f"A version can't be retired by itself. To retire them all, name '{bot.name}'.")
        store.set_retired(conn, bot.id, True)


def wake_admission(ctx: Context, bot: Bot) -> None:
    ctx.wake("http" if bot.kind == HTTP else "play")


def _lock(conn: Connection, user: User | None, reference: str) -> Bot:
    """Every change to a user's bots is made under the lock on that user."""
    bot = find_managed(conn, user, reference)
    if bot.owner_id is None:
        raise Conflict(f"'{bot.name}' is a house bot, and can't be changed.")
    users.lock_user(conn, bot.owner_id)
    return find(conn, reference)


def _as_seen_by(user: User | None, bot: Bot) -> Bot:
    if manages(user, bot) or bot.kind == HOUSE:
        return bot
    # An admission report may quote the source or the endpoint's reply, and a note may give the idea away.
    version = replace(bot.version, rejection=None, warnings=(), note=None, filename=None)
    return replace(bot, endpoint=None, version=version)
