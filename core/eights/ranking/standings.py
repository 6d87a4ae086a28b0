"""The table: who is ahead, by which tie-break, and how sure that is."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import groupby
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eights.ranking import ratings
from eights.ranking.duel import DuelTest, Outcome
from eights.ranking.rates import rounded_outwards
from eights.ranking.scoreboard import EntrantName, Scoreboard
from eights.ranking.tallies import SHARES


class TieBreak(StrEnum):
    HEAD_TO_HEAD = "head_to_head"
    MEAN_POINTS = "mean_points"


@dataclass(frozen=True, slots=True)
class Standing:
    """One entrant's row. Figures are rounded as they are published; the order is decided exactly."""

    rank: int
    bot: str
    version: int | None
    games: int
    wins: float
    win_rate: float
    win_rate_interval: tuple[float, float]
    rating: float
    rating_interval: tuple[float, float]
    rank_range: tuple[int, int]
    tie_break: TieBreak | None
    mean_points: float
    rounds_played: int
    rounds_won: int
    fault_count: int

    @property
    def name(self) -> EntrantName:
        return EntrantName(self.bot, self.version)

    def to_json(self) -> dict[str, Any]:
        fields = ((field, getattr(self, field)) for field in self.__slots__)
        return {field: list(value) if isinstance(value, tuple) else value for field, value in fields}


@dataclass(frozen=True, slots=True)
class FirstPlace:
    settled: bool
    more_games: int | None
    """About how many more, in all, would settle it if the rates held. None if settled, or if none would."""

    def to_json(self) -> dict[str, Any]:
        return {"settled": self.settled, "more_games": self.more_games}


@dataclass(frozen=True, slots=True)
class Verdict:
    """A duel's result. The win rate and its interval are those of whoever leads."""

    outcome: Outcome
    winner: EntrantName | None
    win_rate: float
    interval: tuple[float, float]

    def to_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome,
            "winner": self.winner.to_json() if self.winner else None,
            "win_rate": self.win_rate,
            "interval": list(self.interval),
        }


@dataclass(frozen=True, slots=True)
class Standings:
    items: tuple[Standing, ...]
    first_place: FirstPlace | None
    """Only when finished: a test that is repeated while games come in fires falsely far too often."""
    verdict: Verdict | None
    """Only for a duel."""

    def to_json(self) -> dict[str, Any]:
        return {
            "items": [item.to_json() for item in self.items],
            "first_place": self.first_place.to_json() if self.first_place else None,
            "verdict": self.verdict.to_json() if self.verdict else None,
        }


def compute_standings(board: Scoreboard, *, finished: bool, duel: DuelTest | None = None) -> Standings:
    """Ranks the board's entrants. `finished` says that every game that was planned has been played."""
    groups = list(_level_groups(board))
    order = [index for group, _ in groups for index in group]
    if not order:
        return Standings((), None, None)
    ahead = _clearly_ahead(board, order)
    outcome = None
    if duel and len(order) == 2:
        outcome = duel.outcome(*_duel_sums(board, order)) if finished else Outcome.UNDECIDED
        # A duel stops when it looks decided, so only its own test may say who is ahead.
        ahead = np.array([[False, outcome is Outcome.WINNER], [False, False]])
    items = tuple(_rows(board, groups, ahead))

    leader = items[0]
    first_place = verdict = None
    if finished and leader.games:
        settled = leader.rank_range == (1, 1)
        first_place = FirstPlace(settled, None if settled else _games_to_settle(board, order, duel))
    if outcome:
        winner = leader.name if outcome is Outcome.WINNER else None
        verdict = Verdict(outcome, winner, leader.win_rate, leader.win_rate_interval)
    return Standings(items, first_place, verdict)


_Group = tuple[list[int], TieBreak | None]
"""Entrants that share a rank, and the last tie-break that set them apart from others."""


def _level_groups(board: Scoreboard) -> Iterator[_Group]:
    games, pairs = board.wins.games.tolist(), board.head_to_head

    def by_win_rate(index: int) -> Fraction:
        # Those with no game yet come after even the winless.
        return -Fraction(int(board.wins.shares[index]), games[index]) if games[index] else Fraction(1)

    def by_head_to_head(among: list[int]) -> Callable[[int], Fraction]:
        def key(index: int) -> Fraction:
            met = int(pairs.deals[index, among].sum()) * board.seats
            return -Fraction(int(pairs.shares[index, among].sum()), met * SHARES) if met else -Fraction(1, 2)

        return key

    def by_mean_points(index: int) -> Fraction:
        return Fraction(int(board.points[index]), games[index] or 1)

    for same_rate in _split(np.flatnonzero(~board.is_baseline).tolist(), by_win_rate):
        by_meetings = _split(same_rate, by_head_to_head(same_rate))
        for same_meetings in by_meetings:
            by_points = _split(same_meetings, by_mean_points)
            for group in by_points:
                if len(by_points) > 1:
                    yield group, TieBreak.MEAN_POINTS
                else:
                    yield group, TieBreak.HEAD_TO_HEAD if len(by_meetings) > 1 else None


def _split(indexes: list[int], key: Callable[[int], Fraction]) -> list[list[int]]:
    if len(indexes) == 1:
        return [indexes]
    keys = {index: key(index) for index in indexes}
    return [list(group) for _, group in groupby(sorted(indexes, key=keys.__getitem__), keys.__getitem__)]


def _clearly_ahead(board: Scoreboard, order: list[int]) -> NDArray[np.bool_]:
    """Whether the row's interval lies above the column's, with one win to spare on each side.

    Two entrants' errors can be exact opposites (one's win is the other's loss), and intervals that must not
    touch allow for that. The spare win allows for wins being whole numbers.
    """
    low, high = board.wins.interval()
    one_win = 1 / np.maximum(board.wins.games, 1)
    return (low - one_win)[order, None] > (high + one_win)[None, order]


def _duel_sums(board: Scoreboard, order: list[int]) -> tuple[int, int, int]:
    pair, at = board.head_to_head, (order[0], order[1])
    return int(pair.deals[at]), int(pair.shares[at]), int(pair.spread[at])


def _games_to_settle(board: Scoreboard, order: list[int], duel: DuelTest | None) -> int | None:
    growth = duel.growth_to_win(*_duel_sums(board, order)) if duel else _growth_to_clear(board, order)
    if growth is None:
        return None
    played = int(board.wins.deals.sum())  # each game is in `seats` rows, and a deal is `seats` games
    more = max(ceil(played * (growth - 1)), board.seats)
    unit: int = 10 ** max(len(str(more)) - 2, 0)
    return ceil(more / unit) * unit


def _growth_to_clear(board: Scoreboard, order: list[int]) -> float | None:
    """Intervals narrow with the root of the games; finds when the leader's would clear all the others."""
    leader, rivals = order[0], order[1:]
    rate, (low, high) = board.wins.rate, board.wins.interval()
    gaps = rate[leader] - rate[rivals]
    if gaps.min() <= 0:
        return None
    one_win = 1 / np.maximum(board.wins.games, 1)
    reach = (rate - low + one_win)[leader] + (high - rate + one_win)[rivals]
    return float((reach / gaps).max()) ** 2


def _rows(board: Scoreboard, groups: Sequence[_Group], ahead: NDArray[np.bool_]) -> Iterator[Standing]:
    games, rate = board.wins.games.tolist(), board.wins.rate.tolist()
    low, high = rounded_outwards(*board.wins.interval(), digits=4)
    rating, reach = ratings.rate(board)
    rating_low, rating_high = rounded_outwards(rating - reach, rating + reach, digits=1)
    best, worst = 1 + ahead.sum(axis=0), len(ahead) - ahead.sum(axis=1)
    above = 0
    for group, tie_break in groups:
        for row, index in enumerate(group, above):
            yield Standing(
                rank=above + 1,
                bot=board.names[index].bot,
                version=board.names[index].version,
                games=games[index],
                wins=round(int(board.wins.shares[index]) / SHARES, 4),
                win_rate=round(rate[index], 4),
                win_rate_interval=(float(low[index]), float(high[index])),
                rating=round(float(rating[index]), 1),
                rating_interval=(float(rating_low[index]), float(rating_high[index])),
                rank_range=(min(int(best[row]), above + 1), int(worst[row])),
                tie_break=tie_break,
                mean_points=round(int(board.points[index]) / (games[index] or 1), 2),
                rounds_played=int(board.rounds_played[index]),
                rounds_won=int(board.rounds_won[index]),
                fault_count=int(board.faults[index]),
            )
        above += len(group)
