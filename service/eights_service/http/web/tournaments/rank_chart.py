"""Where the lines go in a ladder's chart of ranks over time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from math import log

from eights.ranking.standings import Standing
from eights_service.operations.results.history import HistoryRow

_STEPS = 40
_TICKS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
_LABEL_HEIGHT = 19


@dataclass(frozen=True, slots=True)
class Line:
    row: Standing
    points: str
    end: float
    label: float
    """The heights of its last point, and of its name, which is moved so that none covers another."""


class RankChart:
    """The scale of ranks is logarithmic, so that the leaders have room."""

    WIDTH, HEIGHT = 560, 280
    LEFT, RIGHT, TOP, BOTTOM = 30, 400, 14, 250

    def __init__(self, rows: Sequence[Standing], moves: Sequence[HistoryRow], end: datetime) -> None:
        """`rows` are in the order of their ranks, and `moves` in the order of time."""
        self.start, self.end = moves[0].at, max(end, moves[-1].at)
        ranks = self._ranks_by_step(rows, moves)
        self._lowest = max(2, *(rank for steps in ranks for rank in steps.values()))
        self.ticks = [tick for tick in _TICKS if tick <= self._lowest]
        self.lines: list[Line] = []
        label = float("-inf")
        for place, (row, steps) in enumerate(zip(rows, ranks, strict=True)):
            room_for_the_rest = self.BOTTOM - _LABEL_HEIGHT * (len(rows) - 1 - place)
            label = min(max(self.y(row.rank), label + _LABEL_HEIGHT), room_for_the_rest)
            self.lines.append(Line(row, self._points(steps), self.y(row.rank), round(label, 1)))

    def y(self, rank: int) -> float:
        return round(self.TOP + (self.BOTTOM - self.TOP) * log(rank) / log(self._lowest), 1)

    def _ranks_by_step(self, rows: Sequence[Standing], moves: Sequence[HistoryRow]) -> list[dict[int, int]]:
        """A line follows a bot from version to version, unless two of its versions are entered."""
        entries = Counter(row.bot for row in rows)
        seconds = max((self.end - self.start).total_seconds(), 1)
        ranks: dict[tuple[str, int | None], dict[int, int]] = {
            (row.bot, row.version if entries[row.bot] > 1 else None): {} for row in rows
        }
        for move in moves:
            steps = ranks.get((move.bot, move.version if entries[move.bot] > 1 else None))
            if steps is not None:
                steps[round(_STEPS * (move.at - self.start).total_seconds() / seconds)] = move.rank
        return [
            (steps or {0: row.rank}) | {_STEPS: row.rank}
            for row, steps in zip(rows, ranks.values(), strict=True)
        ]

    def _points(self, ranks: dict[int, int]) -> str:
        """A rank holds until one step before the next."""
        held = {step - 1: ranks[before] for before, step in pairwise(ranks)}
        width = (self.RIGHT - self.LEFT) / _STEPS
        return " ".join(
            f"{self.LEFT + step * width:.1f},{self.y(rank)}" for step, rank in sorted((held | ranks).items())
        )
