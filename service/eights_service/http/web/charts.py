"""Where things go in the pages' drawings. Places are SVG attributes, as no inline style is allowed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, floor

from eights.ranking.crosstable import HeadToHead
from eights.ranking.standings import Standing

_MOST_TICKS = 6
_ROWS_FOR_COLUMNS = (12, 32, 66, 100)
_SHADE_STEPS = (0.05, 0.12, 0.25)


def _round_step(span: float) -> int:
    """The smallest of 1, 2, 5, 10, 20 and so on that crosses the span in a few ticks."""
    steps: Iterable[int] = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
    return next(step for step in steps if step * _MOST_TICKS >= span)


@dataclass(frozen=True, slots=True)
class RateAxis:
    """One scale for a list of win rates, so that overlaps can be seen. Ticks are per cent."""

    ticks: range
    even: float | None
    """The win rate of a bot that is as good as the others, if it is on the scale."""

    @classmethod
    def around(cls, intervals: Iterable[tuple[float, float]], seats: int) -> "RateAxis":
        ends = [100 * end for interval in intervals for end in interval] or [0, 100]
        step = _round_step(max(ends) - min(ends))
        first = min(floor(min(ends) / step) * step, 100 - step)
        last = max(ceil(max(ends) / step) * step, first + step)
        return cls(range(first, last + 1, step), 1 / seats if first <= 100 / seats <= last else None)

    def place(self, rate: float) -> str:
        return f"{(100 * rate - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2%}"


def axis_for(rows: Iterable[Standing], seats: int) -> RateAxis:
    return RateAxis.around((row.win_rate_interval for row in rows if row.games), seats)


def projector_columns(rows: Sequence[Standing]) -> list[Sequence[Standing]]:
    """As many of the rows as a screen holds, in the columns that let them be largest."""
    shown = rows[: _ROWS_FOR_COLUMNS[-1]]
    columns = 1 + sum(len(shown) > most for most in _ROWS_FOR_COLUMNS)
    height = max(ceil(len(shown) / columns), 1)
    return [shown[start : start + height] for start in range(0, len(shown), height)]


class TotalsChart:
    """Each seat's running total, from 0 before the first round."""

    WIDTH, HEIGHT = 520, 300
    LEFT, RIGHT, TOP, BOTTOM = 46, 490, 14, 268
    _BADGE = 19

    def __init__(self, totals: Sequence[Sequence[int]], target: int | None) -> None:
        """`totals` are by round, then by seat."""
        self.target = target
        self._totals = [[0] * len(totals[0]), *totals]
        highest = max(*totals[-1], target or 0, 1)
        step = _round_step(highest)
        self.point_ticks = range(0, ceil(highest / step) * step + 1, step)
        self.round_ticks = range(0, len(totals) + 1, _round_step(len(totals) / 2))[1:]

    def x(self, round_number: int) -> float:
        return round(self.LEFT + (self.RIGHT - self.LEFT) * round_number / (len(self._totals) - 1), 1)

    def y(self, points: int) -> float:
        return round(self.BOTTOM - (self.BOTTOM - self.TOP) * points / self.point_ticks[-1], 1)

    def line(self, seat: int) -> str:
        return " ".join(
            f"{self.x(number)},{self.y(totals[seat])}" for number, totals in enumerate(self._totals)
        )

    def badge_heights(self) -> dict[int, float]:
        """Where each seat's number stands at the end of its line, moved so that none covers another."""
        final = self._totals[-1]
        seats = sorted(range(len(final)), key=final.__getitem__)
        heights: dict[int, float] = {}
        below = float("inf")
        for place, seat in enumerate(seats):
            room_for_the_rest = self.TOP + self._BADGE * (len(seats) - 1 - place)
            below = heights[seat] = max(min(self.y(final[seat]), below - self._BADGE), room_for_the_rest)
        return heights


def shade(cell: HeadToHead) -> str:
    """A crosstable cell's class: deeper for a wider margin, and none where it could be luck."""
    if not cell.significant:
        return "unsure"
    depth = 1 + sum(abs(cell.win_rate - 0.5) >= step for step in _SHADE_STEPS)
    return f"{'ahead' if cell.win_rate > 0.5 else 'behind'} depth-{depth}"
