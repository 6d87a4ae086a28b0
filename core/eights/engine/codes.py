"""The integers that stand for cards, moves and events inside the engine.

Stored replays hold the card and event codes, so those never change.

A card is suit * 13 + rank, and the joker is 52: the order in which legal moves are listed.
A set of cards is an integer with bit `card` set for each member.

mypyc boxes a conditional expression that mixes `i64` with `int`, so hot paths use `if` statements.
"""

from typing import Final

from eights.engine.native import i64, u32

RANKS: Final = "A23456789TJQK"
SUITS: Final = "CDHS"
JOKER: Final = 52
CARD_KINDS: Final = 53
NO_CARD: Final = 53
NO_SUIT: Final = 4
ALL_CARDS: Final = (1 << 53) - 1

# A move is DRAW, PASS, or a card laid in some manner: the suit it names, if any, and whether it is announced.
NO_MOVE: Final = -1
DRAW: Final = 0
PASS: Final = 1
FIRST_PLAY: Final = 2
PLAIN: Final = 0
ANNOUNCED: Final = 5
MANNERS: Final = 10
MOVE_COUNT: Final = FIRST_PLAY + CARD_KINDS * MANNERS

# An event is two bytes: kind * MAX_SEATS + seat, then a card or NO_CARD.
# A play's kind is PLAYED + its manner, or PLAYED_IN_RUN + its manner.
MIN_SEATS: Final = 2
MAX_SEATS: Final = 8
DREW: Final = 0
PENALISED: Final = 1
PASSED: Final = 2
SKIPPED: Final = 3
REVERSED: Final = 4
RESHUFFLED: Final = 5
PLAYED: Final = 6
PLAYED_IN_RUN: Final = PLAYED + MANNERS

# How a round ended.
UNFINISHED: Final = -1
OUT: Final = 0
BLOCKED: Final = 1
CAPPED: Final = 2
ENDINGS: Final = ("out", "blocked", "capped")


def suit_of(card: i64) -> i64:
    """NO_SUIT for the joker."""
    return card // 13


def rank_of(card: i64) -> i64:
    """13 for the joker."""
    if card == JOKER:
        return 13
    return card % 13


def only(card: i64) -> i64:
    """The set of this one card."""
    return 1 << card


def lowest(cards: i64) -> i64:
    """The first card of a set that isn't empty."""
    return i64(int(cards & -cards & ALL_CARDS).bit_length()) - 1


def without_lowest(cards: i64) -> i64:
    return cards & (cards - 1)


def size_of(cards: i64) -> i64:
    """Counts the members of a set: in each pair of bits, then in each four, and so on."""
    pairs = cards - (cards >> 1 & 0x15555555555555)
    fours = (pairs & 0x33333333333333) + (pairs >> 2 & 0x33333333333333)
    eights = (fours + (fours >> 4)) & 0x0F0F0F0F0F0F0F
    eights += eights >> 32
    eights += eights >> 16
    return (eights + (eights >> 8)) & 255


def cards_of_suit(suit: i64) -> i64:
    if suit == NO_SUIT:
        return 0
    return ((1 << 13) - 1) << (13 * suit)


def naming(suit: i64) -> i64:
    """The manner of a play that names `suit`."""
    return suit + 1


def named_suit(manner: i64) -> i64:
    """NO_SUIT if the manner names none."""
    named = manner - ANNOUNCED if manner >= ANNOUNCED else manner
    if named == PLAIN:
        return NO_SUIT
    return named - 1


def play_move(card: i64, manner: i64) -> i64:
    return FIRST_PLAY + card + CARD_KINDS * manner


def card_played(move: i64) -> i64:
    return i64(u32(move - FIRST_PLAY) % CARD_KINDS)


def manner_played(move: i64) -> i64:
    return i64(u32(move - FIRST_PLAY) // CARD_KINDS)
