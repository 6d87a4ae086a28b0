"""Reading bots, and an owner's care of them. What is given back holds nothing that the caller may not see."""

from collections.abc import Collection
from dataclasses import replace

from eights.arena.uploads import LANGUAGES, PYTHON
from eights.kinds import HOUSE, KINDS
from eights.references import BotReference
from eights_service.model.errors import Conflict, Forbidden, Invalid, NotFound
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import (
    KNOW_OWNER,
    MANAGE_BOT,
    READ_BOT,
    READ_OUTPUT,
    SEE_BOT,
    Permission,
    may,
    require,
    require_reader,
    require_user,
    viewer,
)
from eights_service.operations.bots.endpoints import EndpointChange, change_now
from eights_service.operations.context import Context
from eights_service.store import bots as store
from eights_service.store import logs, users
from eights_service.store.bots import CHECKING as CHECKING
from eights_service.store.bots import STATUSES as STATUSES
from eights_service.store.bots import Bot as Bot
from eights_service.store.bots import Source as Source
from eights_service.store.bots import Version as Version
from eights_service.store.database import Connection
from eights_service.store.logs import LogEntry as LogEntry


def version_in(reference: str) -> int | None:
    """The 2 of `name@2`, for a reference that `find` has accepted."""
    return BotReference.parse(reference).version


def find(conn: Connection, user: User | None, reference: str, *, retired_too: bool = False) -> Bot:
    """The bot that `name` or `name@2` refers to. Raises NotFound, too, for one hidden from the user."""
    try:
        bot = store.find_bot(conn, *BotReference.parse(reference))
    except ValueError:
        bot = None
    if bot is None or not may(user, SEE_BOT, bot):
        raise NotFound(f"There is no bot '{reference}'.")
    if bot.retired_at and not retired_too:
        raise NotFound(f"The bot '{bot.name}' is retired. Its results stand; a new version brings it back.")
    return bot


def find_permitted(
    conn: Connection,
    user: User | None,
    permission: Permission[Bot],
    reference: str,
    *,
    retired_too: bool = False,
) -> Bot:
    bot = find(conn, require_user(user), reference, retired_too=retired_too)
    require(user, permission, bot)
    return bot


def find_managed(conn: Connection, user: User | None, reference: str, *, retired_too: bool = False) -> Bot:
    """As `find`, for what only the owner, their team and admins may do."""
    return find_permitted(conn, user, MANAGE_BOT, reference, retired_too=retired_too)


def get_bot(ctx: Context, user: User | None, reference: str, *, retired_too: bool = False) -> Bot:
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        bot = find(conn, user, reference, retired_too=retired_too)
        return as_seen_by(user, bot, _read_as_staff(conn, user, bot))


def list_bots(
    ctx: Context,
    user: User | None,
    paging: Paging,
    *,
    owner: str | None = None,
    kind: str | None = None,
    enterable: bool = False,
) -> Page[Bot]:
    """With `enterable`, only those that the user may enter in a tournament of their own."""
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        bots = store.list_bots(conn, viewer(user), paging, owner, kind, enterable=enterable)
    return paging.page([as_seen_by(user, bot) for bot in bots], lambda bot: bot.id)


def list_versions(
    ctx: Context, user: User | None, name: str, paging: Paging, *, retired_too: bool = False
) -> Page[Version]:
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        bot = find(conn, user, name, retired_too=retired_too)
        versions = [bot.version] if version_in(name) else store.list_versions(conn, bot.id, paging)
        readable = _read_as_staff(conn, user, bot)
    seen = [as_seen_by(user, replace(bot, version=version), readable).version for version in versions]
    return paging.page(seen, lambda version: version.number)


def get_source(
    ctx: Context, user: User | None, name: str, number: int, *, retired_too: bool = False
) -> Source:
    """What came with no file's name is given one that suits it."""
    with ctx.db.connection() as conn:
        bot = find_permitted(conn, user, READ_BOT, f"{name}@{number}", retired_too=retired_too)
        if bot.version.id not in store.readable_versions(conn, viewer(user), bot.id):
            raise Forbidden(
                f"Version {number} of '{bot.name}' was not entered in a tournament of your group."
            )
        source = store.get_source(conn, bot.version.id)
    if source is None:
        raise NotFound(f"'{bot.name}' was not uploaded, so there is no source to show.")
    language = LANGUAGES[KINDS[bot.kind].language or PYTHON.name]
    usual_name = "bot.zip" if source.content.startswith(b"PK\x03\x04") else language.main_file
    return Source(source.content, source.filename or usual_name)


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
        bot = find_permitted(conn, user, READ_OUTPUT, name, retired_too=retired_too)
        version = version or version_in(name)
        if version_in(name) not in (None, version):
            raise Invalid({"version": f"The path names version {bot.version.number}. Leave one of them out."})
        entries = logs.list_logs(conn, viewer(user), bot.id, paging, version)
    return paging.page(entries, lambda entry: entry.id)


def change_endpoint(ctx: Context, user: User | None, name: str, change: EndpointChange) -> Bot:
    """Makes no new version, and takes effect in tournaments that are running."""
    with ctx.db.connection() as conn:
        find_managed(conn, user, name)
    change.check(ctx.settings)
    with ctx.db.transaction() as conn:
        bot = _lock(conn, user, name)
        if bot.endpoint is None:
            raise Conflict(f"'{bot.name}' is not an HTTP bot. To change an upload, submit a new version.")
        if change.url is not None and bot.connected is not None:
            raise Conflict(f"'{bot.name}' dials in. To give it a URL, submit a new version.", field="url")
        store.lock_bot(conn, bot.id)
        change_now(conn, bot.id, version_in(name), change)
        if change.move_time_ms is not None:
            if not KINDS[bot.kind].is_remote:
                raise Conflict(f"Version {bot.version.number} is an upload, and an upload never changes.")
            store.set_move_time(conn, bot.version.id, change.move_time_ms)
        return as_seen_by(user, find(conn, user, name))


def recheck(ctx: Context, user: User | None, reference: str) -> Bot:
    """Run admission again on the newest version, or on the one that `name@2` refers to."""
    with ctx.db.transaction() as conn:
        store.check_again(conn, _lock(conn, user, reference).version.id)
        bot = find(conn, user, reference)
    wake_admission(ctx, bot)
    return as_seen_by(user, bot)


def retire(ctx: Context, user: User | None, name: str) -> None:
    with ctx.db.transaction() as conn:
        bot = _lock(conn, user, name)
        if version_in(name):
            raise Conflict(f"A version can't be retired by itself. To retire them all, name '{bot.name}'.")
        store.set_retired(conn, bot.id, True)


def wake_admission(ctx: Context, bot: Bot) -> None:
    ctx.wake(KINDS[bot.kind].queue)


def _lock(conn: Connection, user: User | None, reference: str) -> Bot:
    """Every change to a user's bots is made under the lock on that user."""
    bot = find_managed(conn, user, reference)
    if bot.owner_id is None:
        raise Conflict(f"'{bot.name}' is a house bot, and can't be changed.")
    users.lock_user(conn, bot.owner_id)
    return find(conn, user, reference)


def _read_as_staff(conn: Connection, user: User | None, bot: Bot) -> set[int]:
    as_staff = may(user, READ_BOT, bot) and not may(user, MANAGE_BOT, bot)
    return store.readable_versions(conn, viewer(user), bot.id) if as_staff else set()


def as_seen_by(user: User | None, bot: Bot, readable: Collection[int] = ()) -> Bot:
    """`readable` has the ids of versions that the user may read without managing the bot."""
    owner = bot.owner_name if may(user, KNOW_OWNER, bot) else bot.owner
    bot = replace(bot, owner=owner, owner_name=owner)
    if may(user, MANAGE_BOT, bot) or bot.kind == HOUSE.name:
        return bot
    if bot.version.id in readable:
        return replace(bot, endpoint=None)
    # An admission report may quote the source or the endpoint's reply, and a note may give the idea away.
    version = replace(bot.version, rejection=None, warnings=(), note=None, filename=None)
    return replace(bot, endpoint=None, version=version)
