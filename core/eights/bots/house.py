"""The house bots by name. Each is version 1, and a released one never changes its play."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Final

from eights.bots import counter, montecarlo
from eights.bots.simple import Greedy, Random, Reflex
from eights.engine.stock import Dice
from eights.engine.view import View

Thinker = Callable[[View, Dice], int]


@dataclass(frozen=True)
class HouseStrategy:
    description: str
    strategy: Reflex | Thinker


HOUSE_BOTS: Final[Mapping[str, HouseStrategy]] = {
    "random": HouseStrategy("Makes any legal move, each as often as the others.", Random()),
    "greedy": HouseStrategy(
        "Lays its costliest plain card first and wild cards last, and names its longest suit.", Greedy()
    ),
    "counter": HouseStrategy(
        "Counts cards, and steers play towards what the next player seems to lack.", counter.choose
    ),
    "montecarlo": HouseStrategy(
        "Guesses the hidden cards from the history, and plays every move out hundreds of times.",
        montecarlo.choose,
    ),
}
