"""Everything that standings are computed from: a tournament's tallies, summed by entrant and by pair."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from eights.ranking.names import EntrantName as EntrantName
from eights.ranking.rates import Integers, Wins
from eights.ranking.tallies import SHARES, MatchTally, pairs_of, spread


class Scoreboard:
    """Sums for distinct entrants. With `baselines` it is a gauntlet's: they play, but are not ranked.

    The arrays are in the order of `names`, which is sorted, so that not even a rounding error depends on the
    order of entry.
    """

    def __init__(
        self, entrants: Iterable[EntrantName], seats: int, baselines: Collection[EntrantName] = ()
    ) -> None:
        self.seats = seats
        self.names = sorted(
            {*entrants, *baselines}, key=lambda name: (name.bot.casefold(), name.version or 0)
        )
        self.index = {name: index for index, name in enumerate(self.names)}
        self.is_baseline = np.array([name in baselines for name in self.names], dtype=np.bool_)
        size = len(self.names)
        self.wins = Wins.none(seats, (size,))
        self.points, self.rounds_played, self.rounds_won, self.faults = np.zeros((4, size), dtype=np.int64)
        self.head_to_head = Wins.none(seats, (size, size))
        self.point_difference = np.zeros((size, size), dtype=np.int64)

    def add_match(self, table: Sequence[EntrantName], tally: MatchTally) -> None:
        """Counts one match. Add each match once and whole: `MatchTally.plus` joins its pieces."""
        if not tally.entrants[0].deals:
            return
        at = [self.index[name] for name in table]
        entrants = [
            (index, 1, t.deals, t.shares, spread(t), t.points, t.rounds_played, t.rounds_won, t.faults)
            for index, t in zip(at, tally.entrants, strict=True)
        ]
        pairs = [
            (at[first], at[second], 1, t.deals, t.shares, spread(t), t.point_difference)
            for (first, second), t in zip(pairs_of(self.seats), tally.pairs, strict=True)
        ]
        self.add_entrants(*np.array(entrants).T)
        self.add_pairs(*np.array(pairs).T)

    def add_entrants(
        self,
        index: Integers,
        matches: Integers,
        deals: Integers,
        shares: Integers,
        spreads: Integers,
        points: Integers,
        rounds_played: Integers,
        rounds_won: Integers,
        faults: Integers,
    ) -> None:
        """Counts columns of sums."""
        self.wins.add(index, matches, deals, shares, spreads)
        np.add.at(self.points, index, points)
        np.add.at(self.rounds_played, index, rounds_played)
        np.add.at(self.rounds_won, index, rounds_won)
        np.add.at(self.faults, index, faults)

    def add_pairs(
        self,
        first: Integers,
        second: Integers,
        matches: Integers,
        deals: Integers,
        shares: Integers,
        spreads: Integers,
        point_difference: Integers,
    ) -> None:
        """Counts columns of sums from the side of `first`."""
        self.head_to_head.add((first, second), matches, deals, shares, spreads)
        self.head_to_head.add((second, first), matches, deals, deals * self.seats * SHARES - shares, spreads)
        np.add.at(self.point_difference, (first, second), point_difference)
        np.subtract.at(self.point_difference, (second, first), point_difference)
