"""Reading a ladder's history."""

from dataclasses import dataclass
from math import hypot
from typing import Any

from eights_service.model.errors import Conflict, NotFound
from eights_service.model.paging import MAX_PAGE_SIZE, Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import viewer
from eights_service.operations.bots.catalog import find, version_in
from eights_service.operations.context import Context
from eights_service.operations.tournaments.viewing import get_visible
from eights_service.store import history
from eights_service.store.history import HistoryRow as HistoryRow


@dataclass(frozen=True, slots=True)
class Comparison:
    """A version's row against the last row of the version before it."""

    version: int
    win_rate: float
    win_rate_difference: float
    within_luck: bool


def compare_with_earlier(row: HistoryRow) -> Comparison | None:
    """The two intervals are taken as independent, which in a gauntlet errs towards luck."""
    if row.earlier_version is None or row.earlier_win_rate is None or row.earlier_interval is None:
        return None
    difference = row.win_rate - row.earlier_win_rate
    reach = hypot(*((high - low) / 2 for low, high in (row.win_rate_interval, row.earlier_interval)))
    return Comparison(
        row.earlier_version, row.earlier_win_rate, round(difference, 4), abs(difference) <= reach
    )


def list_history(
    ctx: Context,
    user: User | None,
    tournament_id: str,
    paging: Paging,
    bot: str | None = None,
    *,
    moves_only: bool = False,
) -> Page[HistoryRow]:
    """Oldest first. In a private ladder a player gets their own bots' alone. `bot` may be `name@2`."""
    rows = _read(
        ctx, user, tournament_id, bot, moves_only=moves_only, after=paging.cursor or 0, limit=paging.fetch
    )
    return paging.page(rows, lambda row: row.id)


def latest_moves(ctx: Context, user: User | None, tournament_id: str, limit: int) -> list[HistoryRow]:
    """The last rows in which a rank or a version changed, oldest first."""
    return _read(ctx, user, tournament_id, None, moves_only=True, newest=True, limit=limit)


def last_row_of_each_version(
    ctx: Context, user: User | None, tournament_id: str, bot: str
) -> list[HistoryRow]:
    return _read(ctx, user, tournament_id, bot, last_of_each_version=True, newest=True, limit=MAX_PAGE_SIZE)


def _read(
    ctx: Context, user: User | None, tournament_id: str, bot: str | None, **options: Any
) -> list[HistoryRow]:
    tournament = get_visible(ctx, user, tournament_id)
    if not tournament.format.is_ladder:
        raise Conflict("Only a ladder has a history.")
    with ctx.db.connection() as conn:
        if bot is not None:
            try:
                options |= {"bot_id": find(conn, user, bot, retired_too=True).id, "version": version_in(bot)}
            except NotFound:
                return []
        return history.rows(conn, tournament.id, viewer(user), **options)
