"""Each entrant meets only the baselines, and all entrants get the same cards."""

from collections.abc import Iterable
from dataclasses import dataclass

from eights.engine.deals import ANYONE, Dealing
from eights.formats.base import (
    Lineup,
    Results,
    Size,
    Table,
    by_name,
    labels_of,
    match_length,
    without_disqualified,
)
from eights.formats.ladder import LadderFormat
from eights.ranking import schedules


@dataclass(frozen=True, kw_only=True)
class Gauntlet(LadderFormat):
    """At each table the entrant comes first."""

    name = "gauntlet"
    title = "Gauntlet"
    summary = (
        "Each entrant plays only the baselines, on the same cards. For marks that don't depend on classmates."
    )
    has_baselines = True
    takes_late_work = True

    games_per_match: int = match_length(2000)

    def shortage(self, entrants: int, baselines: int) -> dict[str, str]:
        seats, errors = self.table_size, {}
        if baselines < seats - 1:
            errors["baselines"] = (
                f"A gauntlet with {seats} seats needs baselines for {seats - 1}, and has {baselines}."
            )
        if not entrants:
            errors["entrants"] = "A gauntlet needs at least one entrant, and has none."
        return errors

    def size(self, entrants: int, baselines: int) -> Size:
        matches = schedules.count_gauntlet(entrants, baselines, self.table_size)
        games = matches * self.games_per_match
        return Size(
            matches,
            games,
            entrant_games=games // max(entrants, 1),
            baseline_games=games * (self.table_size - 1) // max(baselines, 1),
        )

    def tables(self, lineup: Lineup, results: Results) -> Iterable[Table]:
        entrants, baselines = by_name(lineup.entrants), by_name(lineup.baselines)
        schedule = schedules.gauntlet(len(entrants), len(baselines), self.table_size)
        tables = ((entrants[at], *(baselines[each] for each in opponents)) for at, opponents in schedule)
        return without_disqualified(tables, lineup)

    @property
    def tables_share_cards(self) -> bool:
        return True

    def dealing(self, seed: str, table: Table, *, duplicate: bool, redeal: int = 0) -> Dealing:
        # An entrant that could remember a deal must not meet the cards that the others are marked on.
        labels = [ANYONE, *labels_of(table[1:])] if duplicate else labels_of(table)
        return Dealing(seed, labels, duplicate, redeal)
