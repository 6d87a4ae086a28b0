"""Win rates and their intervals, for whole arrays of entrants or pairs at once."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eights.ranking.tallies import PRIOR_DEALS, SHARES

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

Z95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Wins:
    """Tallies summed over matches. The arrays have one shape: by entrant, or by entrant and opponent."""

    seats: int
    matches: Integers
    deals: Integers
    shares: Integers
    spread: Integers
    """Summed within each match, so that a mix of strong and weak opponents doesn't pass for luck."""

    @classmethod
    def none(cls, seats: int, shape: tuple[int, ...]) -> "Wins":
        return cls(seats, *(np.zeros(shape, dtype=np.int64) for _ in range(4)))

    def add(self, where: Any, matches: Any, deals: Any, shares: Any, spread: Any) -> None:
        """Adds numbers, or arrays of them, at a numpy index, which may name a cell many times."""
        np.add.at(self.matches, where, matches)
        np.add.at(self.deals, where, deals)
        np.add.at(self.shares, where, shares)
        np.add.at(self.spread, where, spread)

    def at(self, where: Any) -> "Wins":
        """Those at a numpy index."""
        return Wins(
            self.seats, self.matches[where], self.deals[where], self.shares[where], self.spread[where]
        )

    @property
    def games(self) -> Integers:
        return self.deals * self.seats

    @property
    def rate(self) -> Floats:
        """0 where there are no games."""
        rate: Floats = self.shares / (SHARES * np.maximum(self.games, 1))
        return rate

    @property
    def design_effect(self) -> Floats:
        """The variance seen between deals, over what independent games would give; never 0."""
        rate, freedom = self.rate, self.deals - self.matches
        # A variance seen in few deals is itself unsure. This is Student's t over z, squared, to first order.
        seen = self.spread / SHARES**2 * (1 + (Z95**2 + 1) / 2 / np.maximum(freedom, 1))
        independent = freedom * self.seats * rate * (1 - rate)
        floor = PRIOR_DEALS * self.seats / 4
        effect: Floats = (seen + floor) / (independent + floor)
        return effect

    def interval(self) -> tuple[Floats, Floats]:
        """Wilson's 95% interval, for the number of independent games that these deals are worth."""
        rate, worth = self.rate, self.games / self.design_effect
        centre = (rate * worth + Z95**2 / 2) / (worth + Z95**2)
        half = Z95 * np.sqrt(worth * rate * (1 - rate) + Z95**2 / 4) / (worth + Z95**2)
        return np.clip(centre - half, 0, rate), np.clip(centre + half, rate, 1)


def rounded_outwards(low: Floats, high: Floats, digits: int) -> tuple[Floats, Floats]:
    """Rounds an interval so that it keeps what it held, and so some width."""
    scale = 10**digits
    return np.floor(np.round(low * scale, 6)) / scale, np.ceil(np.round(high * scale, 6)) / scale
