"""How a bot has done, tournament by tournament."""

from collections.abc import Iterator
from dataclasses import dataclass

from eights.ranking.standings import Standing
from eights_service.model.errors import NotFound
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.bots.catalog import Bot, get_bot, manages
from eights_service.operations.context import Context
from eights_service.operations.results.reports import name_of
from eights_service.operations.results.standings import standings_of
from eights_service.operations.tournaments.viewing import Entrant, Tournament, describe, sees_all
from eights_service.store import appearances


@dataclass(frozen=True, slots=True)
class Appearance:
    tournament: Tournament
    entrant: Entrant
    standing: Standing | None
    """None until it has played, and for one that isn't ranked: a baseline, or one that was put out."""
    field: int | None
    """How many are ranked, if the user may know."""


def list_appearances(ctx: Context, user: User | None, name: str, paging: Paging) -> Page[Appearance]:
    """Newest first. `paging` counts tournaments, and two versions may be entered in one."""
    bot = get_bot(ctx, user, name, retired_too=True)
    with ctx.db.connection() as conn:
        rows = appearances.newest_first(
            conn,
            bot.id,
            viewer_id=user.id if user else None,
            private_too=manages(user, bot),
            before=paging.cursor,
            limit=paging.fetch,
        )
    page = paging.page(rows, lambda row: row[1])
    found = [each for tournament_id, _ in page.items for each in _in(ctx, user, bot, tournament_id)]
    return Page(found, page.cursor)


def _in(ctx: Context, user: User | None, bot: Bot, tournament_id: str) -> Iterator[Appearance]:
    try:
        overview = describe(ctx, user, tournament_id)
        ranked = standings_of(ctx, user, overview.tournament).standings.items
    except NotFound:  # It was deleted a moment ago.
        return
    played = {row.name: row for row in ranked if row.games}
    field = len(ranked) if sees_all(user, overview.tournament) else None
    for entrant in overview.everyone:
        if entrant.bot_id == bot.id:
            standing = None if entrant.baseline else played.get(name_of(entrant))
            yield Appearance(overview.tournament, entrant, standing, field)
