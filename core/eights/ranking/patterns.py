"""The search behind a balanced schedule.

Stand the entrants in a circle. A pattern is one table; moving it round the circle one place at a time gives
as many tables as entrants, and seats everyone equally often. Two entrants then meet once for each time that
the gap between them occurs within a pattern, so even meetings need only patterns that use all gaps evenly.
"""

from random import Random

import numpy as np
from numpy.typing import NDArray

_STEPS = 4000
_STEPS_PER_SEAT = 12
_MAX_STEPS = 20_000
_NOISE = 5
"""A step may take a place that is worse than the best by less than this, to get out of a dead end."""


def even_patterns(entrants: int, table_size: int, count: int) -> list[tuple[int, ...]]:
    """Patterns that use the gaps as evenly as a bounded search can find, and never give a table twice.

    The same arguments give the same patterns: the search uses integers and a fixed seed. Stored
    tournaments are verified, and ruled on, by finding their tables again, so this never changes.
    """
    search = _Search(entrants, table_size, count)
    best, least = list(search.patterns), search.unevenness()
    for step in range(min(_STEPS + _STEPS_PER_SEAT * count * table_size, _MAX_STEPS)):
        if search.is_even():
            return search.patterns
        search.move_one_place(step % count)
        if search.unevenness() < least:
            best, least = list(search.patterns), search.unevenness()
    return best


class _Search:
    def __init__(self, entrants: int, table_size: int, count: int) -> None:
        self._entrants = entrants
        self._random = Random(0)
        self._meetings = np.zeros(entrants, dtype=np.int64)
        self._shapes: set[tuple[int, ...]] = set()
        self.patterns: list[tuple[int, ...]] = []
        while len(self.patterns) < count:
            pattern = tuple(self._below(entrants) for _ in range(table_size))
            if self._is_new(pattern):
                self.patterns.append(pattern)
                self._count(pattern, 1)

    def unevenness(self) -> int:
        return int(self._meetings @ self._meetings)

    def is_even(self) -> bool:
        return int(np.ptp(self._meetings[1:])) <= 1

    def move_one_place(self, index: int) -> None:
        """Moves one member of a pattern to a place where its gaps are among the least used."""
        pattern = self.patterns[index]
        leaver = pattern[self._below(len(pattern))]
        rest = tuple(place for place in pattern if place != leaver)
        self._count(pattern, -1)
        costs = self._costs(rest)
        good = np.flatnonzero(costs <= costs.min() + self._below(_NOISE))
        moved = (*rest, int(good[self._below(len(good))]))
        if self._is_new(moved):
            self.patterns[index] = moved
        self._count(self.patterns[index], 1)

    def _costs(self, rest: tuple[int, ...]) -> NDArray[np.int64]:
        """For each place, how much a member there would add to the unevenness."""
        meetings = self._meetings + self._gaps(rest)
        ahead = np.arange(self._entrants)[:, None] - np.array(rest)
        gaps = np.hstack([ahead, -ahead]) % self._entrants
        repeats = (gaps[:, :, None] == gaps[:, None, :]).sum(axis=(1, 2))
        costs: NDArray[np.int64] = 2 * meetings[gaps].sum(axis=1) + repeats
        costs[list(rest)] = costs.max() + _NOISE
        return costs

    def _gaps(self, pattern: tuple[int, ...]) -> NDArray[np.int64]:
        gaps = [(a - b) % self._entrants for a in pattern for b in pattern if a != b]
        return np.bincount(gaps, minlength=self._entrants)

    def _count(self, pattern: tuple[int, ...], sign: int) -> None:
        self._meetings += sign * self._gaps(pattern)
        self._shapes ^= {min(self._seen_from_each_member(pattern))}

    def _is_new(self, pattern: tuple[int, ...]) -> bool:
        """Whether its tables differ from each other and from those of the patterns in use."""
        shapes = self._seen_from_each_member(pattern)
        return len(shapes) == len(pattern) and min(shapes) not in self._shapes

    def _seen_from_each_member(self, pattern: tuple[int, ...]) -> set[tuple[int, ...]]:
        return {tuple(sorted((place - origin) % self._entrants for place in pattern)) for origin in pattern}

    def _below(self, bound: int) -> int:
        # Of Random's methods, only random() is promised to stay the same across Python versions.
        return int(self._random.random() * bound)
