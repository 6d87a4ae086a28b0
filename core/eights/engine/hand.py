"""One seat's cards."""

from typing import final

from mypy_extensions import i64, mypyc_attr

from eights.engine.codes import lowest, only, without_lowest
from eights.engine.tables import Tables


@final
@mypyc_attr(acyclic=True)
class Hand:
    """`held` is the set of distinct cards; `twins` lists the further copies, which most decks never give."""

    def __init__(self) -> None:
        self.held: i64 = 0
        self.twins: list[int] = []
        self.size: i64 = 0

    def add(self, card: i64) -> None:
        bit = only(card)
        if self.held & bit:
            self.twins.append(card)
        self.held |= bit
        self.size += 1

    def remove(self, card: i64) -> None:
        if self.twins and card in self.twins:
            self.twins.remove(card)
        else:
            self.held ^= only(card)
        self.size -= 1

    def cards(self) -> list[int]:
        """By suit, then rank."""
        cards: list[int] = []
        rest = self.held
        while rest:
            cards.append(lowest(rest))
            rest = without_lowest(rest)
        return sorted(cards + self.twins) if self.twins else cards

    def points(self, tables: Tables) -> i64:
        points: i64 = 0
        rest = self.held
        while rest:
            points += tables.cards[lowest(rest)].points
            rest = without_lowest(rest)
        for card in self.twins:
            points += tables.cards[card].points
        return points

    def copy(self) -> "Hand":
        twin = Hand()
        twin.held, twin.twins, twin.size = self.held, self.twins.copy(), self.size
        return twin
