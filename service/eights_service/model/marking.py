"""A tournament's marking: how a win rate becomes a score."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from eights_service.model.errors import Invalid

MAX_POINTS = 101
MAX_SCORE = 1_000_000
LUCK_THAT_MATTERS = 0.1
"""The share of the scale's range past which luck is said to move a score by much."""


@dataclass(frozen=True, slots=True)
class Marking:
    """Raises ValueError for a scale that is no function of the win rate."""

    scale: tuple[tuple[float, float], ...]
    """Win rates with their scores: straight between the points, and flat outside them."""
    missing: float | None = 0
    """The score of someone with nothing that played. None leaves theirs empty."""

    def __post_init__(self) -> None:
        if not 1 <= len(self.scale) <= MAX_POINTS:
            raise ValueError(f"A scale has 1 to {MAX_POINTS} points, each as [win rate, score].")
        if not all(0 <= rate <= 1 for rate, _ in self.scale):
            raise ValueError("A win rate is from 0 to 1: write 40% as 0.4.")
        if any(earlier >= later for (earlier, _), (later, _) in pairwise(self.scale)):
            raise ValueError("Each point's win rate must be higher than the one before.")

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        """Raises Invalid."""
        if unknown := sorted(given.keys() - {"scale", "missing"}):
            raise Invalid({f"marking.{unknown[0]}": "Unknown field. The fields are: scale, missing."})
        scale, missing = given.get("scale"), given.get("missing", 0)
        if missing is not None and not _is_number(missing):
            raise Invalid({"marking.missing": f"Must be null, or a number of at most {MAX_SCORE:,}."})
        if not (isinstance(scale, list) and all(map(_is_point, scale))):
            reason = f"Must be a list of [win rate, score], with scores of at most {MAX_SCORE:,}."
            raise Invalid({"marking.scale": reason})
        try:
            return cls(tuple((rate, score) for rate, score in scale), missing)
        except ValueError as error:
            raise Invalid({"marking.scale": str(error)}) from None

    def to_json(self) -> dict[str, Any]:
        return {"scale": [list(point) for point in self.scale], "missing": self.missing}

    def score(self, win_rate: float) -> float:
        """To two decimals, which is what course systems keep."""
        above = bisect_right(self.scale, win_rate, key=lambda point: point[0])
        low_rate, low = self.scale[max(above - 1, 0)]
        high_rate, high = self.scale[min(above, len(self.scale) - 1)]
        share = (win_rate - low_rate) / (high_rate - low_rate) if high_rate > low_rate else 0.0
        return round(low + share * (high - low), 2)

    def score_range(self, low_rate: float, high_rate: float) -> tuple[float, float]:
        """The lowest and the highest score of the win rates in an interval."""
        inside = [rate for rate, _ in self.scale if low_rate < rate < high_rate]
        scores = [self.score(rate) for rate in (low_rate, *inside, high_rate)]
        return min(scores), max(scores)

    def luck_matters(self, win_rate: float, low_rate: float, high_rate: float) -> bool:
        """Whether a win rate elsewhere in its interval would give a much different score."""
        score, (low, high) = self.score(win_rate), self.score_range(low_rate, high_rate)
        least, most = self.score_range(0, 1)
        return max(score - low, high - score) > LUCK_THAT_MATTERS * (most - least)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= MAX_SCORE


def _is_point(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(map(_is_number, value))
