"""One seat's cards."""

from typing import final

from mypy_extensions import mypyc_attr

from eights.engine.codes import lowest, only, without_lowest
from eights.engine.native import i64
from eights.engine.tables import Tables


@final
@mypyc_attr(acyclic=True)
class Hand:
    """`held` is the set of distinct cards; `twins` lists the further copies, which most decks never give."""

    def __init__(self) -> None:
        self.held: i64 = 0
        self.twins = b""
        self.size: i64 = 0

    def add(self, card: i64) -> None:
        bit = only(card)
        if self.held & bit:
            self.twins += bytes([card])
        self.held |= bit
        self.size += 1

    def remove(self, card: i64) -> None:
        if len(self.twins) > 0 and card in self.twins:
            self.twins = self.twins.replace(bytes([card]), b"", 1)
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
        return sorted([*cards, *self.twins]) if len(self.twins) > 0 else cards

    def points(self, tables: Tables) -> i64:
        points: i64 = 0
        rest = self.held
        while rest:
            points += tables.cards[lowest(rest)].points
            rest = without_lowest(rest)
        for place in range(len(self.twins)):
            points += tables.cards[self.twins[place]].points
        return points

    def become(self, other: "Hand") -> None:
        self.held, self.twins, self.size = other.held, other.twins, other.size
