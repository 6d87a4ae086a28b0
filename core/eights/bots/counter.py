"""`counter`: weighs each move by what it sheds, what it keeps, and what the next player seems to lack."""

from typing import Final

from eights.engine.codes import (
    ANNOUNCED,
    FIRST_PLAY,
    NO_SUIT,
    card_played,
    cards_of_suit,
    manner_played,
    named_suit,
    size_of,
)
from eights.engine.knowledge import Knowledge
from eights.engine.stock import Dice
from eights.engine.view import View

# Weights, tuned roughly against `greedy`. A "late" one is divided by the size of an opponent's hand.
SHEDDING: Final = 0.33  # for each point laid
SHEDDING_LATE: Final = 0.67
BLOCKING: Final = 15.0  # if the next player surely can't follow
BLOCKING_LATE: Final = 40.0
KEEPING_SUIT: Final = 2.0  # for each card kept of the suit to follow
KEEPING_WILD: Final = 75.0
SHEDDING_SPECIAL: Final = 60.0  # where a special card can't be finished on
ATTACKING: Final = 15.0


def choose(view: View, dice: Dice) -> int:
    known = Knowledge(view)
    moves = worth_trying(known)
    best, most = moves[0], -1e9
    for move in moves:
        if move >= FIRST_PLAY:
            worth = _worth(known, card_played(move), named_suit(manner_played(move)))
            if worth > most:
                best, most = move, worth
    return best


def worth_trying(known: Knowledge) -> list[int]:
    """The legal moves, but for those that keep silent about the last card."""
    if not known.position.may_announce():
        return known.legal
    return [move for move in known.legal if move < FIRST_PLAY or manner_played(move) >= ANNOUNCED]


def _worth(known: Knowledge, card: int, named: int) -> float:
    now = known.position
    rule = now.tables.cards[card]
    suit = named if rule.wild else rule.suit
    kept = now.hand.held & ~rule.bit
    next_hand = known.hidden[(now.seat + now.seats + now.direction) % now.seats]
    shortest = min([len(known.hidden[seat]) for seat in range(now.seats) if seat != now.seat])

    stuck = _chance_of_none(next_hand, now.tables.cards[card].followers(suit))
    worth = float(rule.points) * (SHEDDING + SHEDDING_LATE / shortest)
    worth += stuck * (BLOCKING + BLOCKING_LATE / len(next_hand))
    if suit != NO_SUIT:
        worth += KEEPING_SUIT * float(size_of(kept & cards_of_suit(suit) & ~now.tables.wild))
    if rule.bit & now.tables.go_on_anything:
        worth -= KEEPING_WILD
    if rule.special and now.tables.special_finish_penalty:
        worth += SHEDDING_SPECIAL
    if rule.draw or rule.skip or rule.again:
        worth += ATTACKING
    return worth


def _chance_of_none(hand: list[int], cards: int) -> float:
    chance = 1.0
    for possible in hand:
        if possible:
            chance *= float(size_of(possible & ~cards)) / float(size_of(possible))
    return chance
