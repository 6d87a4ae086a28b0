"""The house bots that look only at their own hand and legal moves. The arena asks them without a view."""

from eights.engine.codes import (
    ANNOUNCED,
    PLAIN,
    cards_of_suit,
    lowest,
    naming,
    play_move,
    size_of,
    without_lowest,
)
from eights.engine.round import Round
from eights.engine.stock import Dice


class Reflex:
    """Makes the first legal move, as a forfeited seat's stand-in does."""

    def choose(self, now: Round, dice: Dice) -> int:
        return now.legal_moves()[0]


class Random(Reflex):
    def choose(self, now: Round, dice: Dice) -> int:
        moves = now.legal_moves()
        return moves[dice.below(len(moves))]


class Greedy(Reflex):
    """Lays a card whenever it can, and always announces. Among equals it takes the first."""

    def choose(self, now: Round, dice: Dice) -> int:
        cards = now.playable()
        if not cards:
            return now.draw_or_pass(cards)
        plain = cards & ~now.tables.go_on_anything
        card = _costliest(now, plain or cards)
        return lay(now, card, longest_suit(now))


def lay(now: Round, card: int, suit: int) -> int:
    """The move that lays `card`, naming `suit` if it names one and announcing if it can."""
    manner = naming(suit) if now.names_suit(card) else PLAIN
    return play_move(card, manner + ANNOUNCED if now.may_announce() else manner)


def longest_suit(now: Round) -> int:
    """The suit in which the seat to move has the most cards that aren't wild."""
    hand = now.hands[now.seat]
    best, most = 0, 0
    for suit in range(4):
        counted = cards_of_suit(suit) & ~now.tables.wild
        length = size_of(hand.held & counted)
        for card in hand.twins:
            length += counted >> card & 1
        if length > most:
            best, most = suit, length
    return best


def _costliest(now: Round, cards: int) -> int:
    best, most = 0, -1
    while cards:
        card = lowest(cards)
        cards = without_lowest(cards)
        rule = now.tables.cards[card]
        # A card that can't be finished on costs a penalty if it is kept, which is worse than any points.
        cost = rule.points + (1000 if rule.special and now.tables.special_finish_penalty else 0)
        if cost > most:
            best, most = card, cost
    return best
