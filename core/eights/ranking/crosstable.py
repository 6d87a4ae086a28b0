"""Every pair, head to head."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eights.ranking.rates import rounded_outwards
from eights.ranking.scoreboard import EntrantName, Scoreboard
from eights.ranking.tallies import SHARES


@dataclass(frozen=True, slots=True)
class HeadToHead:
    """One entrant's games at the same table as `opponent`. A win is finishing ahead of it."""

    opponent: EntrantName
    games: int
    wins: float
    win_rate: float
    win_rate_interval: tuple[float, float]
    mean_point_difference: float
    """Its final total less the opponent's: below 0 is good."""

    @property
    def significant(self) -> bool:
        """Whether the interval leaves out an even split."""
        return not self.win_rate_interval[0] <= 0.5 <= self.win_rate_interval[1]

    def to_json(self) -> dict[str, Any]:
        return {
            **self.opponent.to_json(),
            "games": self.games,
            "wins": self.wins,
            "win_rate": self.win_rate,
            "win_rate_interval": list(self.win_rate_interval),
            "mean_point_difference": self.mean_point_difference,
            "significant": self.significant,
        }


class Crosstable:
    """`rows` are the entrants by rank. `columns` are the same, or a gauntlet's baselines."""

    def __init__(self, board: Scoreboard, ranked: Sequence[EntrantName]) -> None:
        baselines = tuple(board.names[index] for index in np.flatnonzero(board.is_baseline))
        self.rows = tuple(ranked)
        self.columns = baselines or self.rows
        self._index = board.index
        pairs = board.head_to_head
        self._games = pairs.games
        self._figures = (
            np.round(pairs.shares / SHARES, 4),
            np.round(pairs.rate, 4),
            *rounded_outwards(*pairs.interval(), digits=4),
            np.round(board.point_difference / np.maximum(self._games, 1), 2) + 0.0,  # never -0.0
        )

    def row(self, entrant: EntrantName) -> list[HeadToHead | None]:
        """A cell for each of `columns`; None where the two have not met."""
        at = self._index[entrant], [self._index[name] for name in self.columns]
        cells = zip(
            self.columns, *(array[at].tolist() for array in (self._games, *self._figures)), strict=True
        )
        return [
            HeadToHead(opponent, games, wins, rate, (low, high), difference) if games else None
            for opponent, games, wins, rate, low, high, difference in cells
        ]
