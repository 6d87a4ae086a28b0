"""A duel's sequential test: is one of two entrants better, or are they level to within a margin?"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from math import log

from eights.arena.records import PlayedGame
from eights.ranking.tallies import PRIOR_DEALS, SHARES, PairTally, spread, tally_games, whole_deals

_DEAL = 2 * SHARES
_ALPHA_PER_SIDE = 0.4
"""Less than a half, to pay for a variance that is estimated and not known."""
_COIN_TOSS_VARIANCE = 1 / 8
"""Of the mean of a deal's two games."""
_GROWTH_PER_STEP = 1.05
_GROWTH_STEPS = 400


class Outcome(StrEnum):
    WINNER = "winner"
    LEVEL = "level"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class DuelTest:
    """Two sequential probability ratio tests: a win rate of 1/2 against 1/2 + margin, and 1/2 - margin.

    Between equals a winner is named with a chance of at most `alpha`, and an entrant that is better by
    the margin is missed with the same.
    """

    margin: float
    alpha: float

    def outcome(self, deals: int, shares: int, spread: int) -> Outcome:
        """What the test says of these sums, which may be from either entrant's side."""
        if not deals:
            return Outcome.UNDECIDED
        # Only the leader's test is run: the other's ratio is always lower, so it can add nothing.
        lead = abs(2 * shares - deals * _DEAL) / (2 * deals * _DEAL)
        noise = spread / _DEAL**2 + PRIOR_DEALS * _COIN_TOSS_VARIANCE
        misfit_if_level = noise + deals * lead**2
        misfit_if_better = noise + deals * (lead - self.margin) ** 2
        log_ratio = deals / 2 * log(misfit_if_level / misfit_if_better)
        if log_ratio >= -log(_ALPHA_PER_SIDE * self.alpha):
            return Outcome.WINNER
        if log_ratio <= log(self.alpha):
            return Outcome.LEVEL
        return Outcome.UNDECIDED

    def growth_to_win(self, deals: int, shares: int, spread: int) -> float | None:
        """How many times these deals, with the same results, would name a winner; None if none would."""
        for step in range(_GROWTH_STEPS):
            grown = round(deals * _GROWTH_PER_STEP**step)
            outcome = self.outcome(grown, shares * grown // deals, spread * grown // deals)
            if outcome is not Outcome.UNDECIDED:
                return grown / deals if outcome is Outcome.WINNER else None
        return None

    def decides(self, tested: PairTally) -> bool:
        return self.outcome(tested.deals, tested.shares, spread(tested)) is not Outcome.UNDECIDED

    def advance(self, tested: PairTally, games: Iterable[PlayedGame]) -> PairTally:
        """Takes in the deals that follow those `tested`, in order, up to a gap or the deal that decides.

        So where a duel stops depends on its games alone, and not on the order in which they were played.
        """
        for rotations in whole_deals(games, 2):
            if rotations[0].deal != tested.deals or self.decides(tested):
                break
            (deal,) = tally_games(rotations, 2).pairs
            tested = PairTally(*map(sum, zip(tested, deal, strict=True)))
        return tested


NOTHING_TESTED = PairTally(0, 0, 0, 0)
