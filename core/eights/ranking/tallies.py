"""What is kept of a match's games for ranking: sums of integers, which add up the same in any order."""

from collections.abc import Iterable, Iterator
from itertools import combinations, groupby
from math import inf
from operator import add, attrgetter, neg
from typing import NamedTuple

from eights.arena.records import PlayedGame

SHARES = 840
"""The shares in one win. Any number of winners from 1 to 8 splits it exactly."""

PRIOR_DEALS = 4
"""The floor under every variance: this many deals of coin tosses are counted in with those played.

Identical deterministic bots split every duplicate deal, which would otherwise look like certainty.
"""


class EntrantTally(NamedTuple):
    """One entrant's results in one match."""

    deals: int
    shares: int
    squares: int
    """The sum over deals of the square of the shares won in the deal."""
    points: int
    rounds_played: int
    rounds_won: int
    faults: int


class PairTally(NamedTuple):
    """One entrant against another at its table: finishing ahead is a win, and finishing level half of one."""

    deals: int
    shares: int
    squares: int
    point_difference: int


class MatchTally(NamedTuple):
    entrants: tuple[EntrantTally, ...]
    """By place at the table."""
    pairs: tuple[PairTally, ...]
    """In the order of `pairs_of`, from the side of each pair's first."""

    def plus(self, other: "MatchTally") -> "MatchTally":
        """The tally of both sets of deals."""
        entrants = zip(self.entrants, other.entrants, strict=True)
        pairs = zip(self.pairs, other.pairs, strict=True)
        return MatchTally(
            tuple(EntrantTally(*map(add, ours, theirs)) for ours, theirs in entrants),
            tuple(PairTally(*map(add, ours, theirs)) for ours, theirs in pairs),
        )

    def negated(self) -> "MatchTally":
        """The tally that, when added, takes these deals out again."""
        return MatchTally(
            tuple(EntrantTally(*map(neg, tally)) for tally in self.entrants),
            tuple(PairTally(*map(neg, tally)) for tally in self.pairs),
        )


def pairs_of(seats: int) -> list[tuple[int, int]]:
    """Each pair of places at a table."""
    return list(combinations(range(seats), 2))


def whole_deals(games: Iterable[PlayedGame], seats: int) -> Iterator[list[PlayedGame]]:
    """The games of each deal in turn. Raises ValueError unless each deal's rotations come together."""
    for deal, group in groupby(games, attrgetter("deal")):
        rotations = list(group)
        if len(rotations) != seats:
            raise ValueError(f"deal {deal} has {len(rotations)} games in a row, not {seats}")
        yield rotations


def tally_games(games: Iterable[PlayedGame], seats: int) -> MatchTally:
    """Sums whole deals of one match, in constant memory."""
    pairs = pairs_of(seats)
    deals = rounds = 0
    shares, squares, points, rounds_won, faults = ([0] * seats for _ in range(5))
    pair_shares, pair_squares = [0] * len(pairs), [0] * len(pairs)
    for rotations in whole_deals(games, seats):
        deals += 1
        won, ahead = [0] * seats, [0] * len(pairs)
        for game in rotations:
            rounds += len(game.endings)
            seating = game.seating
            finish = [0.0] * seats  # by place; lower is better
            for place, total, outs in zip(seating, game.totals, game.rounds_won, strict=True):
                finish[place] = total
                points[place] += total
                rounds_won[place] += outs
            for seat in game.winner_seats:
                finish[seating[seat]] = -inf
                won[seating[seat]] += SHARES // len(game.winner_seats)
            for fault in game.faults:
                finish[seating[fault.seat]] = inf
                faults[seating[fault.seat]] += 1
            for pair, (first, second) in enumerate(pairs):
                if finish[first] < finish[second]:
                    ahead[pair] += SHARES
                elif finish[first] == finish[second]:
                    ahead[pair] += SHARES // 2
        _observe(won, shares, squares)
        _observe(ahead, pair_shares, pair_squares)
    return MatchTally(
        tuple(
            EntrantTally(deals, shares[at], squares[at], points[at], rounds, rounds_won[at], faults[at])
            for at in range(seats)
        ),
        tuple(
            PairTally(deals, pair_shares[pair], pair_squares[pair], points[first] - points[second])
            for pair, (first, second) in enumerate(pairs)
        ),
    )


def spread(tally: EntrantTally | PairTally) -> int:
    """The sum of squared distances of the deals' shares from their mean, rounded up to stay an integer."""
    return tally.squares - tally.shares**2 // tally.deals if tally.deals else 0


def _observe(deal: list[int], sums: list[int], squares: list[int]) -> None:
    for index, shares in enumerate(deal):
        sums[index] += shares
        squares[index] += shares * shares
