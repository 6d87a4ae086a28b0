"""How a bot has done, tournament by tournament."""

from collections.abc import Iterator
from dataclasses import dataclass

from eights.ranking.standings import Standing
from eights_service.model.errors import NotFound
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import (
    viewer,
)
from eights_service.operations.bots.catalog import Bot, get_bot, version_in
from eights_service.operations.context import Context
from eights_service.operations.results.standings import standings_of
from eights_service.operations.tournaments.outlook import Outlook, outlooks
from eights_service.operations.tournaments.viewing import Entrant, Tournament, describe, sees_results
from eights_service.store import appearances


@dataclass(frozen=True, slots=True)
class Appearance:
    tournament: Tournament
    entrant: Entrant
    outlook: Outlook
    standing: Standing | None
    """None until it has played, and for one that isn't ranked: a baseline, or one that was put out."""
    field: int | None
    """How many are ranked, if the user may know."""


def list_appearances(
    ctx: Context, user: User | None, name: str, paging: Paging, *, unfinished: bool = False
) -> Page[Appearance]:
    """Newest first. `paging` counts tournaments, in each of which two versions may be entered.

    With `unfinished`, only those that are scheduled or running.
    """
    bot = get_bot(ctx, user, name, retired_too=True)
    version = version_in(name)
    with ctx.db.connection() as conn:
        rows = appearances.newest_first(
            conn,
            bot.id,
            viewer(user),
            version_id=bot.version.id if version else None,
            unfinished=unfinished,
            before=paging.cursor,
            limit=paging.fetch,
        )
    page = paging.page(rows, lambda row: row[1])
    found = [each for tournament_id, _ in page.items for each in _in(ctx, user, bot, tournament_id)]
    found = [each for each in found if version in (None, each.entrant.version)]
    return Page(found, page.cursor)


def _in(ctx: Context, user: User | None, bot: Bot, tournament_id: str) -> Iterator[Appearance]:
    try:
        overview = describe(ctx, user, tournament_id)
        ranked = standings_of(ctx, user, overview.tournament).standings.items
    except NotFound:  # It was deleted a moment ago.
        return
    played = {row.name: row for row in ranked if row.games}
    field = len(ranked) if sees_results(user, overview.tournament) else None
    expected = outlooks(ctx, overview)
    for entrant in overview.everyone:
        if entrant.bot_id == bot.id:
            standing = None if entrant.baseline else played.get(entrant.name)
            yield Appearance(overview.tournament, entrant, expected[entrant.id], standing, field)
