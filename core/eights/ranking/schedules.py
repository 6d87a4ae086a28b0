"""Who sits with whom.

A table is a tuple of places in the caller's list of entrants. Callers sort that list by label, so that the
order of entry changes nothing.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from math import ceil, comb

Places = tuple[int, ...]

MAX_COMBINATIONS = 1000
"""With three seats or more, a round robin that would need more tables than this is balanced instead."""

_MEETINGS = 2
"""How often, on average and at least, a balanced schedule seats each pair together."""
_MIN_PATTERNS = 6


def count_round_robin(entrants: int, table_size: int, matches_per_entrant: int | None = None) -> int:
    """How many tables `round_robin` gives; none when there are too few entrants to fill one."""
    return entrants * _count_patterns(entrants, table_size, matches_per_entrant) or comb(entrants, table_size)


def round_robin(entrants: int, table_size: int, matches_per_entrant: int | None = None) -> Iterator[Places]:
    """Distinct tables at which everyone plays equally often, and pairs meet as evenly as can be found.

    `matches_per_entrant` asks for a balanced schedule of that size, rounded up to a multiple of `table_size`.
    If that is more than half of all the combinations, they are all played.
    """
    if patterns := _count_patterns(entrants, table_size, matches_per_entrant):
        for pattern in _patterns(entrants, table_size, patterns):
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


def gauntlet(entrants: int, baselines: int, table_size: int) -> Iterator[tuple[int, Places]]:
    """Each entrant's place, with the places of each combination of baselines that fills its table."""
    for opponents in combinations(range(baselines), table_size - 1):
        for entrant in range(entrants):
            yield entrant, opponents


@lru_cache(maxsize=32)
def _patterns(entrants: int, table_size: int, count: int) -> list[Places]:
    # Imported here because it needs numpy, which counting tables does not.
    from eights.ranking.patterns import even_patterns

    return even_patterns(entrants, table_size, count)


def _count_patterns(entrants: int, table_size: int, matches_per_entrant: int | None) -> int:
    """How many patterns make the balanced schedule; 0 when every combination is played."""
    everything = comb(entrants, table_size)
    if matches_per_entrant:
        patterns = ceil(matches_per_entrant / table_size)
    elif table_size > 2 and everything > MAX_COMBINATIONS:
        patterns = max(_MIN_PATTERNS, ceil(_MEETINGS * (entrants - 1) / (table_size * (table_size - 1))))
    else:
        return 0
    return patterns if 2 * patterns * entrants <= everything else 0


def _shifts(pattern: Places, entrants: int, count: int) -> Iterator[Places]:
    for shift in range(count):
        yield tuple(sorted((place + shift) % entrants for place in pattern))
