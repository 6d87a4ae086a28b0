"""The layout of an observation, which docs/learning.md gives. Trained weights rely on it for good."""

from typing import Final, final

from librt.strings import BytesWriter

from eights.engine.codes import CARD_KINDS, NO_SUIT
from eights.engine.native import i64
from eights.engine.round import Round

_TOP: Final = CARD_KINDS
_DISCARDS: Final = 2 * CARD_KINDS
_SUITS: Final = 3 * CARD_KINDS
COUNTS: Final = 3 * CARD_KINDS + 4
_NO_COUNTS: Final = bytes(COUNTS)


@final
class Observations:
    """Observations one after another, each as COUNTS bytes in `counts` and the rest in `numbers`."""

    def __init__(self) -> None:
        self.counts = BytesWriter()
        self.numbers: list[int] = []

    def add(self, now: Round, seat: i64, sizes: list[int], totals: list[int], stock_size: int) -> None:
        """It reads nothing of `now` that the seat can't see."""
        start: i64 = len(self.counts)
        self.counts.write(_NO_COUNTS)
        for card in now.hands[seat].cards():
            self._count(start + card)
        self._count(start + _TOP + now.top)
        self._count(start + _DISCARDS + now.top)
        for place in range(len(now.buried)):
            self._count(start + _DISCARDS + int(now.buried[place]))
        for suit in range(4):
            if now.suit in (suit, NO_SUIT):
                self._count(start + _SUITS + suit)
        for by_seat in (sizes, totals):
            for step in range(now.seats):
                self.numbers.append(by_seat[(seat + step) % now.seats])
        self.numbers.append(stock_size)
        self.numbers.append(1 if now.direction == 1 else 0)
        self.numbers.append(now.drawn)
        self.numbers.append(now.debt)

    def _count(self, place: i64) -> None:
        self.counts[place] = int(self.counts[place]) + 1
