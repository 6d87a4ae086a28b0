"""Everyone meets everyone, or a balanced share of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import comb

from eights.formats.base import (
    Lineup,
    Results,
    Size,
    Table,
    by_name,
    match_length,
    without_disqualified,
)
from eights.formats.ladder import LadderFormat
from eights.formats.settings import setting
from eights.ranking import schedules


@dataclass(frozen=True, kw_only=True)
class RoundRobin(LadderFormat):
    name = "round_robin"
    title = "Round robin"
    summary = "Everyone meets everyone. For a contest."

    games_per_match: int = match_length(100)
    matches_per_entrant: int | None = setting(
        "Matches for each entrant",
        "Play about this many balanced tables each, rather than every combination.",
        None,
        least=1,
        most=10_000,
        advanced=True,
    )

    @property
    def tables_are_independent(self) -> bool:
        return self.table_size == 2 and self.matches_per_entrant is None

    def size(self, entrants: int, baselines: int) -> Size:
        matches = schedules.count_round_robin(entrants, self.table_size, self.matches_per_entrant)
        games = matches * self.games_per_match
        return Size(
            matches,
            games,
            entrant_games=games * self.table_size // max(entrants, 1),
            needs_search=matches != comb(entrants, self.table_size),
        )

    def prepare(self, entrants: int) -> None:
        next(schedules.round_robin(entrants, self.table_size, self.matches_per_entrant), None)

    def tables(self, lineup: Lineup, results: Results) -> Iterable[Table]:
        entrants = by_name(lineup.entrants)
        schedule = schedules.round_robin(len(entrants), self.table_size, self.matches_per_entrant)
        return without_disqualified((tuple(entrants[at] for at in places) for places in schedule), lineup)
