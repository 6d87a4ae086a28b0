"""The house bots that look only at their own hand and legal moves. The arena asks them without a view."""

from eights.engine.codes import (
    ANNOUNCED,
    NO_MOVE,
    PLAIN,
    cards_of_suit,
    lowest,
    naming,
    only,
    play_move,
    size_of,
    without_lowest,
)
from eights.engine.native import i64
from eights.engine.round import Round
from eights.engine.stock import Dice


class Reflex:
    """Makes the first legal move, as a forfeited seat's stand-in does."""

    def choose(self, now: Round, dice: Dice) -> i64:
        return now.legal_moves()[0]


class Random(Reflex):
    """Picks what a pick from `legal_moves()` would, without making the list."""

    def choose(self, now: Round, dice: Dice) -> i64:
        cards = now.playable()
        other = now.draw_or_pass(cards)
        wild = cards & now.tables.wild
        naming_cards: i64 = 0
        count = size_of(cards)
        if wild and now.names_suit(lowest(wild)):
            naming_cards = wild
            count += 3 * size_of(wild)
        doubled = now.may_announce()
        if doubled:
            count *= 2
        pick = dice.below(count if other == NO_MOVE else count + 1)
        if pick == count:
            return other
        manner: i64 = PLAIN
        if doubled:
            if pick % 2 == 0:
                manner = ANNOUNCED
            pick //= 2
        while True:
            if naming_cards & cards & -cards:
                if pick < 4:
                    return play_move(lowest(cards), manner + naming(pick))
                pick -= 4
            elif pick == 0:
                return play_move(lowest(cards), manner)
            else:
                pick -= 1
            cards = without_lowest(cards)


class Greedy(Reflex):
    """Lays a card whenever it can, and always announces. Among equals it takes the first."""

    def choose(self, now: Round, dice: Dice) -> i64:
        cards = now.playable()
        if not cards:
            return now.draw_or_pass(cards)
        plain = cards & ~now.tables.go_on_anything
        card = _costliest(now, plain or cards)
        manner: i64 = ANNOUNCED if now.may_announce() else PLAIN
        if now.names_suit(card):
            manner += naming(_longest_suit(now))
        return play_move(card, manner)


def _longest_suit(now: Round) -> i64:
    """The suit in which the seat to move has the most cards that aren't wild."""
    hand = now.hand
    best: i64 = 0
    most: i64 = 0
    for suit in range(4):
        counted = cards_of_suit(suit) & ~now.tables.wild
        length = size_of(hand.held & counted)
        for place in range(len(hand.twins)):
            length += 1 if counted & only(hand.twins[place]) else 0
        if length > most:
            best, most = suit, length
    return best


def _costliest(now: Round, cards: i64) -> i64:
    best: i64 = 0
    most: i64 = -1
    while cards:
        card = lowest(cards)
        cards = without_lowest(cards)
        rule = now.tables.cards[card]
        # A card that can't be finished on costs a penalty if it is kept, which is worse than any points.
        cost = rule.points + (1000 if rule.special and now.tables.special_finish_penalty else 0)
        if cost > most:
            best, most = card, cost
    return best
