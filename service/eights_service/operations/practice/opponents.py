"""Who may be played: house bots, one's own, and those that their owner or an organiser has opened."""

from eights_service.model.errors import Conflict, Forbidden, Invalid, NotFound
from eights_service.model.paging import MAX_PAGE_SIZE, Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import (
    MANAGE_BOT,
    OPEN_TO_PRACTICE,
    may,
    require_reader,
    require_user,
    viewer,
)
from eights_service.operations.bots import catalog
from eights_service.operations.bots.catalog import Bot
from eights_service.operations.context import Context
from eights_service.store import admissions, opponents
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.database import Connection
from eights_service.store.opponents import Opponent as Opponent


def page_of_opponents(ctx: Context, user: User | None, paging: Paging) -> Page[Opponent]:
    """The house bots come first."""
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        return paging.page(opponents.list_for(conn, viewer(user), paging), lambda each: each.bot_id)


def list_opponents(ctx: Context, user: User | None) -> list[Opponent]:
    """As many as a form can offer."""
    return list(page_of_opponents(ctx, user, Paging(MAX_PAGE_SIZE, None)).items)


def find_opponent(conn: Connection, user: User | None, reference: str, field: str) -> UncheckedVersion:
    """A bare name stands for its newest admitted version. A refusal blames `field`."""
    try:
        bot = catalog.find(conn, user, reference)
    except NotFound as missing:
        raise Invalid({field: missing.detail}) from None
    if bot.owner_id is not None and user is None:
        raise Forbidden("A guest may play only the house bots. Sign in to play others.", field=field)
    if not (bot.owner_id is None or may(user, MANAGE_BOT, bot) or opponents.is_playable(conn, bot.id)):
        raise Forbidden(f"'{bot.name}' is not your bot, and has not been opened to practice.", field=field)
    version_id = opponents.admitted_version_id(conn, bot.id, catalog.version_in(reference))
    if version_id is None:
        raise Invalid({field: f"'{reference}' has not been admitted."})
    version = admissions.get(conn, version_id)
    if catalog.find(conn, user, f"{bot.name}@{version.number}").connected is False:
        raise Conflict(f"'{bot.name}' dials in, and is not connected.", field=field)
    return version


def may_open(ctx: Context, user: User | None, bot: Bot) -> bool:
    return bot.owner_id is not None and may(user, OPEN_TO_PRACTICE, bot)


def is_playable(ctx: Context, bot_id: int) -> bool:
    """Whether it has been opened. Ask only about a bot that the user may see."""
    with ctx.db.connection() as conn:
        return opponents.is_playable(conn, bot_id)


def set_playable(ctx: Context, user: User | None, name: str, playable: bool) -> None:
    """For all its versions. Games that have begun go on."""
    with ctx.db.connection() as conn:
        bot = catalog.find_permitted(conn, require_user(user), OPEN_TO_PRACTICE, name)
        if bot.owner_id is None:
            raise Conflict(f"'{bot.name}' is a house bot, which anyone may play.")
        if catalog.version_in(name):
            raise Conflict(f"A bot is opened with all its versions. Name '{bot.name}'.")
        opponents.set_playable(conn, bot.id, playable)
