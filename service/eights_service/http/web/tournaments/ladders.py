"""What a ladder's pages show beside its standings."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from eights.ranking.names import EntrantName
from eights.ranking.standings import Standing
from eights_service.http.serving import current_context
from eights_service.http.web.tournaments.rank_chart import RankChart
from eights_service.http.web.visitors import visitor
from eights_service.operations.results import history
from eights_service.operations.results.history import Comparison, HistoryRow
from eights_service.operations.results.standings import Report
from eights_service.operations.tournaments.catching_up import CatchingUp, too_early_to_rank
from eights_service.operations.tournaments.viewing import Tournament

_ARRIVALS = 5
_MOVES_IN_THE_CHART = 1000

ComparedVersion = tuple[HistoryRow, Comparison | None]


@dataclass(frozen=True, slots=True)
class Arrival:
    at: datetime
    row: Standing


@dataclass(frozen=True, slots=True)
class LadderOnShow:
    catching_up: Mapping[EntrantName, CatchingUp]
    unranked: Collection[EntrantName]
    """Newcomers with too few games for their figures to mean anything."""
    climbs: Mapping[EntrantName, int | None]
    """Places gained by the latest change, or None for one that had no rank before it."""
    arrivals: list[Arrival]
    """The newest versions, newest first."""
    chart: RankChart | None
    own_versions: list[ComparedVersion]
    """The latest version of each of the visitor's bots."""


def on_show(report: Report, lines: int, own: Collection[str]) -> LadderOnShow | None:
    """None unless it is a ladder that has started."""
    ladder, rows = report.tournament, report.standings.items
    if not (ladder.format.is_ladder and ladder.started_at):
        return None
    unranked = {row.name for row in too_early_to_rank(report.standings, report.catching_up)}
    unranked |= {row.name for row in rows if not row.games}
    ranked = [row for row in rows if row.name not in unranked]
    before = {row.name: report.entrants[row.name].previous_rank for row in ranked}
    arrivals = [Arrival(at, row) for row in rows if (at := report.entrants[row.name].pinned_at)]
    followed = [row for place, row in enumerate(ranked) if place < lines or row.bot in own]
    own_rows = [row for row in ranked if row.bot in own]
    moves = history.latest_moves(current_context(), visitor(), ladder.id, _MOVES_IN_THE_CHART)
    return LadderOnShow(
        catching_up=report.catching_up,
        unranked=unranked,
        climbs={row.name: rank - row.rank if (rank := before[row.name]) else None for row in ranked},
        arrivals=sorted(arrivals, key=lambda each: each.at, reverse=True)[:_ARRIVALS],
        chart=RankChart(followed, moves, ladder.finished_at or ladder.read_at)
        if followed and moves
        else None,
        own_versions=[each for row in own_rows[:_ARRIVALS] for each in versions_of(ladder, str(row.name))],
    )


def versions_of(ladder: Tournament, bot: str) -> list[ComparedVersion]:
    """Newest first, each as it last stood."""
    rows = history.last_row_of_each_version(current_context(), visitor(), ladder.id, bot)
    return [(row, history.compare_with_earlier(row)) for row in reversed(rows)]
