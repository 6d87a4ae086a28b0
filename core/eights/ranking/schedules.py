"""Who sits with whom.

A table is a tuple of places in the caller's list of entrants. Callers sort that list by label, so that the
order of entry changes nothing.
"""

from collections.abc import Iterator
from itertools import combinations
from math import ceil, comb

Table = tuple[int, ...]

MAX_COMBINATIONS = 1000
"""With three seats or more, a round robin that would need more tables than this is balanced instead."""

_MEETINGS = 2
"""How often, on average and at least, a balanced schedule seats each pair together."""
_MIN_PATTERNS = 6


def is_balanced(entrants: int, table_size: int) -> bool:
    """Whether a round robin plays a balanced selection of tables rather than every combination."""
    return table_size > 2 and comb(entrants, table_size) > MAX_COMBINATIONS


def count_round_robin(entrants: int, table_size: int) -> int:
    """How many tables `round_robin` gives; none when there are too few entrants to fill one."""
    if is_balanced(entrants, table_size):
        return entrants * _count_patterns(entrants, table_size)
    return comb(entrants, table_size)


def round_robin(entrants: int, table_size: int) -> Iterator[Table]:
    """Distinct tables at which everyone plays equally often, in an order that gives all an early game."""
    if is_balanced(entrants, table_size):
        # Imported here because it needs numpy, which counting tables does not.
        from eights.ranking.patterns import even_patterns

        for pattern in even_patterns(entrants, table_size, _count_patterns(entrants, table_size)):
            yield from _shifts(pattern, entrants, entrants)
    elif table_size == 2:
        for gap in range(1, entrants // 2 + 1):
            # Halfway round the circle, the second half of the shifts would repeat the first.
            yield from _shifts((0, gap), entrants, gap if 2 * gap == entrants else entrants)
    else:
        yield from combinations(range(entrants), table_size)


def count_gauntlet(entrants: int, baselines: int, table_size: int) -> int:
    """How many tables `gauntlet` gives; none when there are too few baselines to fill one."""
    return entrants * comb(baselines, table_size - 1)


def gauntlet(entrants: int, baselines: int, table_size: int) -> Iterator[tuple[int, Table]]:
    """Each entrant's place, with the places of each combination of baselines that fills its table."""
    for opponents in combinations(range(baselines), table_size - 1):
        for entrant in range(entrants):
            yield entrant, opponents


def _count_patterns(entrants: int, table_size: int) -> int:
    return max(_MIN_PATTERNS, ceil(_MEETINGS * (entrants - 1) / (table_size * (table_size - 1))))


def _shifts(pattern: Table, entrants: int, count: int) -> Iterator[Table]:
    for shift in range(count):
        yield tuple(sorted((place + shift) % entrants for place in pattern))
