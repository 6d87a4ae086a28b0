"""A position with chosen hidden cards, in place of sampled ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from eights.engine.cards import CARD_IDS, Card
from eights.engine.hand import Hand
from eights.engine.round import Round
from eights.engine.stock import Stock, pile_of, put
from eights.engine.view import View


@dataclass(frozen=True)
class Arrangement:
    hands: Sequence[Sequence[Card]]
    """By seat."""
    stock: Sequence[Card] | None
    """In the order of drawing. None leaves it to chance."""

    def check(self, view: View) -> None:
        """Raises ValueError unless these cards could lie behind that view."""
        sizes = [len(hand) for hand in self.hands]
        if sizes != view.hand_sizes:
            raise ValueError(f"the hands hold {sizes} cards, and the view says {view.hand_sizes}")
        if sorted(self.hands[view.seat]) != sorted(view.hand):
            raise ValueError(f"the hand of seat {view.seat} is not the view's own")
        if self.stock is not None and len(self.stock) != view.stock_size:
            raise ValueError(f"the stock holds {len(self.stock)} cards, and the view says {view.stock_size}")
        for card, left in self._unplaced(view).items():
            if left < 0:
                raise ValueError(f"{card} is in the hands, stock and discards more often than in the deck")

    def apply_to(self, now: Round, view: View) -> None:
        """Cards that are nowhere else fill the stock, if it is left to chance, and then lie under the top."""
        for hand, cards in zip(now.hands, self.hands, strict=True):
            hand.become(_hand_of(cards))
        dice, rest = now.stock.dice, pile_of(_codes(list(self._unplaced(view).elements())))
        if self.stock is None:
            now.stock = Stock(pile_of(bytes(dice.take(rest) for _ in range(view.stock_size))), dice)
        else:
            now.stock = Stock(pile_of(_codes(self.stock)), dice)
            now.stock.stacked = _codes(self.stock)
        for card in _codes(view.discard_pile[:-1]):
            put(rest, card)
        now.buried = rest

    def _unplaced(self, view: View) -> Counter[Card]:
        left = Counter(view.rules.deck)
        for cards in (*self.hands, self.stock or (), view.discard_pile):
            left.subtract(cards)
        return left


def _codes(cards: Sequence[Card]) -> bytes:
    return bytes(CARD_IDS[card] for card in cards)


def _hand_of(cards: Sequence[Card]) -> Hand:
    hand = Hand()
    for card in _codes(cards):
        hand.add(card)
    return hand
