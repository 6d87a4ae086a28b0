"""Pairs play one match each, and the winner goes through."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import TYPE_CHECKING

from eights.formats.base import Format, Lineup, Results, Size, Table, by_lot, match_length
from eights.formats.bracket import THIRD_PLACE, DecidedBy, Pairing, Stage, build_bracket
from eights.formats.settings import setting
from eights.ranking.names import EntrantName
from eights.ranking.tallies import MatchTally

if TYPE_CHECKING:
    from eights.ranking.scoreboard import Scoreboard
    from eights.ranking.standings import Standings

EXTRA_DEALS = 5
MOST_EXTRA_DEALS = 15
"""A level match plays on in sets of EXTRA_DEALS, up to this many. Identical bots stay level for ever."""


@dataclass(frozen=True, kw_only=True)
class Knockout(Format):
    name = "knockout"
    title = "Knockout"
    summary = "Pairs play one match each, and the winner goes through. For a final that a room can watch."
    seats = 2
    has_bracket = True
    in_stages = True

    games_per_match: int = match_length(100)
    third_place: bool = setting("Third place", "The beaten semi-finalists play each other.", False)
    hide_results: bool = setting(
        "Hide the results", "Others see a pairing's result only once the host reveals it.", False
    )

    @property
    def hides_results(self) -> bool:
        return self.hide_results

    def size(self, entrants: int, baselines: int) -> Size:
        matches = max(entrants - 1, 0) + (self.third_place and entrants >= 4)
        games = matches * self.games_per_match
        return Size(matches, games, entrant_games=2 * games // max(entrants, 1))

    def seeding(self, entrants: Sequence[EntrantName], seed: str, *, drawn: bool) -> list[EntrantName]:
        return by_lot(entrants, seed) if drawn else list(entrants)

    def bracket(self, lineup: Lineup, results: Results, revealed: int | None = None) -> list[Stage]:
        return build_bracket(lineup, results, self._judge, third_place=self.third_place, revealed=revealed)

    def tables(self, lineup: Lineup, results: Results) -> Iterable[Table]:
        return [
            each.table for stage in self.bracket(lineup, results) for each in stage.pairings if each.table
        ]

    def extra_deals(self, tally: MatchTally) -> int:
        level = self._judge(tally)[1] is DecidedBy.SEEDING
        return EXTRA_DEALS if level and tally.pairs[0].deals < self.match_deals + MOST_EXTRA_DEALS else 0

    def rank(self, board: "Scoreboard", lineup: Lineup, results: Results, *, finished: bool) -> "Standings":
        """By the stage reached, and within a rank by seeding. Those who are still in share first place."""
        from eights.ranking.standings import FirstPlace

        stages = self.bracket(lineup, results)
        reached = _stages_reached(stages)
        seeding = {name: place for place, name in enumerate(lineup.entrants)}
        standings = super().rank(board, lineup, results, finished=False)
        rows = sorted(
            standings.items, key=lambda row: (-reached.get(row.name, inf), seeding.get(row.name, 0))
        )
        ranks: dict[float, int] = {}
        for place, row in enumerate(rows):
            rank = ranks.setdefault(reached.get(row.name, inf), place + 1)
            rows[place] = replace(row, rank=rank, rank_range=(rank, rank), tie_break=None)
        first_place = None
        if finished and stages and (final := stages[-1].pairings[0]).tally:
            first_place = FirstPlace(settled=not within_luck(final), more_games=None)
        return replace(standings, items=tuple(rows), first_place=first_place)

    def revealed(self, lineup: Lineup, results: Results, count: int) -> Results:
        pairings = (each for stage in self.bracket(lineup, results, count) for each in stage.pairings)
        return {each.table: each.tally for each in pairings if each.table and each.tally}

    def break_tie(self, tied: Sequence[EntrantName], seed: str) -> list[EntrantName]:
        return list(tied)

    def _judge(self, tally: MatchTally) -> tuple[int, DecidedBy]:
        first, second = tally.entrants
        extended = first.deals > self.match_deals
        for lead, reason in (
            (first.shares - second.shares, DecidedBy.WINS),
            (second.points - first.points, DecidedBy.POINTS),
        ):
            if lead:
                return int(lead < 0), DecidedBy.EXTRA_DEALS if extended else reason
        return 0, DecidedBy.SEEDING


def within_luck(pairing: Pairing) -> bool | None:
    """Whether the 95% interval of the pair's win rate holds an even split; None if it was not played."""
    from eights.ranking.crosstable import Crosstable
    from eights.ranking.scoreboard import Scoreboard

    if pairing.table is None or pairing.tally is None:
        return None
    board = Scoreboard(pairing.table, seats=2)
    board.add_match(pairing.table, pairing.tally)
    _, meeting = Crosstable(board, pairing.table).row(pairing.table[0])
    return pairing.decided_by is not DecidedBy.WINS or not (meeting and meeting.significant)


def _stages_reached(stages: Sequence[Stage]) -> dict[EntrantName, float]:
    """For those who are out. The match for third place lifts its winner above its loser."""
    reached: dict[EntrantName, float] = {}
    for number, stage in enumerate(stages):
        for pairing in stage.pairings:
            if stage.name != THIRD_PLACE:
                reached |= dict.fromkeys(pairing.losers, number)
            elif pairing.winner:
                reached[pairing.winner] = number
    return reached
