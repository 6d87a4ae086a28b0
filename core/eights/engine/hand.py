"""One seat's cards."""

from eights.engine.codes import lowest, without_lowest
from eights.engine.tables import Tables


class Hand:
    """`held` is the set of distinct cards; `twins` lists the further copies, which most decks never give."""

    def __init__(self) -> None:
        self.held = 0
        self.twins: list[int] = []
        self.size = 0

    def add(self, card: int) -> None:
        bit = 1 << card
        if self.held & bit:
            self.twins.append(card)
        self.held |= bit
        self.size += 1

    def remove(self, card: int) -> None:
        if self.twins and card in self.twins:
            self.twins.remove(card)
        else:
            self.held ^= 1 << card
        self.size -= 1

    def cards(self) -> list[int]:
        """By suit, then rank."""
        cards: list[int] = []
        rest = self.held
        while rest:
            cards.append(lowest(rest))
            rest = without_lowest(rest)
        return sorted(cards + self.twins) if self.twins else cards

    def points(self, tables: Tables) -> int:
        points = 0
        for card in self.cards():
            points += tables.cards[card].points
        return points

    def copy(self) -> "Hand":
        twin = Hand()
        twin.held, twin.twins, twin.size = self.held, self.twins.copy(), self.size
        return twin
