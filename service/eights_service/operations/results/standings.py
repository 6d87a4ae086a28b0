"""Reading a tournament's standings and its crosstable."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from eights.ranking.crosstable import Crosstable, HeadToHead
from eights.ranking.scoreboard import EntrantName
from eights.ranking.standings import Standings
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import (
    SEE_ALL,
    SEE_ENTRANT,
    SEE_UNREVEALED,
    may,
)
from eights_service.operations.context import Context
from eights_service.operations.results.reports import Report as Report
from eights_service.operations.results.reports import Ruling, results_of
from eights_service.operations.tournaments.viewing import (
    get_visible,
    get_with_results,
    named,
)
from eights_service.store.tournaments import Tournament


@dataclass(frozen=True, slots=True)
class CrosstableRow:
    entrant: EntrantName
    opponents: list[HeadToHead]
    """Those that it has met."""

    def to_json(self) -> dict[str, Any]:
        return {**self.entrant.to_json(), "opponents": [cell.to_json() for cell in self.opponents]}


def get_standings(ctx: Context, user: User | None, tournament_id: str) -> Report:
    """In a private tournament a player gets their own rows alone, and no word on first place."""
    return standings_of(ctx, user, get_visible(ctx, user, tournament_id))


def standings_of(ctx: Context, user: User | None, tournament: Tournament) -> Report:
    """The same, for a tournament that `get_visible` has just given this user."""
    results = results_of(ctx, tournament)
    hidden = tournament.results_hidden and not may(user, SEE_UNREVEALED, tournament)
    report = results.as_revealed if hidden else results.report
    if may(user, SEE_ALL, tournament):
        return report
    own = {name: each for name, each in report.entrants.items() if may(user, SEE_ENTRANT, (tournament, each))}

    def own_rulings(rulings: Iterable[Ruling]) -> tuple[Ruling, ...]:
        return tuple(ruling for ruling in rulings if may(user, SEE_ENTRANT, (tournament, ruling.entrant)))

    return replace(
        report,
        standings=Standings(tuple(item for item in report.standings.items if item.name in own), None, None),
        entrants=own,
        excluded=own_rulings(report.excluded),
        disqualified=own_rulings(report.disqualified),
        redeals=own_rulings(report.redeals),
    )


def get_crosstable(ctx: Context, user: User | None, tournament_id: str) -> Crosstable:
    tournament = get_with_results(ctx, user, tournament_id)
    return results_of(ctx, tournament).crosstable


def list_crosstable_rows(
    ctx: Context, user: User | None, tournament_id: str, paging: Paging, bot: str | None = None
) -> Page[CrosstableRow]:
    """By rank. `bot` is a name, or name@version."""
    tournament = get_with_results(ctx, user, tournament_id)
    results = results_of(ctx, tournament)
    table = results.crosstable
    rows = table.rows
    if bot is not None:
        wanted = {each.name for each in named(list(results.report.entrants.values()), bot)}
        rows = tuple(name for name in rows if name in wanted)
    page = paging.slice(rows)
    return Page(
        [CrosstableRow(name, list(filter(None, table.row(name)))) for name in page.items], page.cursor
    )
