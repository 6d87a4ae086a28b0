"""One seat's view as bytes: all that leaves the engine for a bot.

A packed view stands alone. A pickled view holds one, so a new layout needs a new number, and a converter.
After the head come the legal moves (2 bytes each), the hand's twins, the hand sizes, the totals (2 bytes
each), the game's id and the history. Wider numbers have their low byte first.
"""

from collections.abc import Callable
from typing import Any, Final, Generic, TypeVar, cast

from librt.strings import BytesWriter, read_i64_le, read_u16_le, read_u32_le, write_i64_le, write_u16_le

from eights.engine.cards import CARDS, MOVES, SUIT_NAMES, Card, Move
from eights.engine.codes import MAX_SEATS, NO_CARD, PENALISED, PLAYED, RESHUFFLED
from eights.engine.events import Event, read_events
from eights.engine.game_state import GameState
from eights.engine.hand import Hand
from eights.engine.native import i64, u8, u16
from eights.engine.stock import put

Value = TypeVar("Value")

LAYOUT: Final = 2

# Places in the head.
SEAT: Final = 0
DEALER: Final = 1
ROUND: Final = 2
TOP: Final = 3
SUIT: Final = 4
STARTER: Final = 5
STOCK_SIZE: Final = 6
CLOCKWISE: Final = 7
DRAWN: Final = 8
SEATS: Final = 9
MOVE_COUNT: Final = 10
TWIN_COUNT: Final = 11
DEBT: Final = 12
TURN: Final = 16
ID_SIZE: Final = 20
HELD: Final = 24
HEAD_SIZE: Final = 32

# mypyc reads a module's own constants directly, but looks an imported name up each time.
_CARDS: Final = CARDS
_MOVES: Final = MOVES


def catch_up(seen: BytesWriter, events: BytesWriter, seat: i64) -> None:
    """Add the events that `seen` lacks, without the cards that other seats drew."""
    place: i64 = len(seen)
    end: i64 = len(events)
    while place < end:
        head, card = i64(events[place]), i64(events[place + 1])
        if head < (PENALISED + 1) * MAX_SEATS and head & (MAX_SEATS - 1) != seat:
            card = NO_CARD
        write_u16_le(seen, u16(head | card << 8))
        place += 2


def pack_view(
    game: GameState, seat: i64, legal: list[int] | None, game_id: bytes, turn: i64, seen: BytesWriter
) -> bytes:
    out = BytesWriter()
    write_view(out, game, seat, legal, game_id, turn, seen)
    return out.getvalue()


def write_view(
    out: BytesWriter,
    game: GameState,
    seat: i64,
    legal: list[int] | None,
    game_id: bytes,
    turn: i64,
    seen: BytesWriter,
) -> None:
    """Adds a packed view to `out`. Without `legal`, it has the legal moves of the seat that is to move."""
    now = game.round
    hand = now.hands[seat]
    start: i64 = len(out)
    number: i64 = game.round_number
    clockwise = (now.direction + 1) >> 1
    write_i64_le(
        out,
        _byte_at(SEAT, seat)
        | _byte_at(DEALER, now.dealer)
        | _byte_at(ROUND, number)
        | _byte_at(TOP, now.top)
        | _byte_at(SUIT, now.suit)
        | _byte_at(STARTER, now.starter)
        | _byte_at(STOCK_SIZE, len(now.stock.cards))
        | _byte_at(CLOCKWISE, clockwise),
    )
    sizes = _byte_at(DRAWN, now.drawn) | _byte_at(SEATS, now.seats) | _byte_at(TWIN_COUNT, len(hand.twins))
    write_i64_le(out, sizes | _byte_at(DEBT, now.debt))
    write_i64_le(out, _byte_at(TURN, turn) | _byte_at(ID_SIZE, len(game_id)))
    write_i64_le(out, hand.held)
    if legal is None:
        now.write_legal_moves(out)
    else:
        for move in legal:
            write_u16_le(out, u16(move))
    out[start + MOVE_COUNT] = u8((len(out) - start - HEAD_SIZE) >> 1)
    if len(hand.twins) > 0:
        out.write(hand.twins)
    for each in now.hands:
        put(out, each.size)
    for total in game.totals:
        write_u16_le(out, u16(total))
    out.write(game_id)
    out.write(seen.getvalue())


def _byte_at(place: i64, value: i64) -> i64:
    """The head is written eight bytes at a time. This puts a value in its place among its eight."""
    return value << (8 * (place & 7))


def from_first_layout(old: bytes) -> bytes:
    """Its head had the sizes of the hand and of the id before the debt, and the hand was a byte a card."""
    hand_size, id_size, debt_and_turn, moves_at = old[11], old[12], old[13:21], 21
    hand_at = moves_at + 2 * old[MOVE_COUNT]
    hand = Hand()
    for card in old[hand_at : hand_at + hand_size]:
        hand.add(card)
    head = old[:TWIN_COUNT] + bytes([len(hand.twins)]) + debt_and_turn + id_size.to_bytes(4, "little")
    held = int(hand.held).to_bytes(8, "little")
    return head + held + old[moves_at:hand_at] + hand.twins + old[hand_at + hand_size :]


def _four(packed: bytes, place: int) -> int:
    return int(read_u32_le(packed, place))


def _pair(packed: bytes, place: int) -> int:
    return int(read_u16_le(packed, place))


def _twins_at(packed: bytes) -> int:
    return HEAD_SIZE + 2 * packed[MOVE_COUNT]


def _sizes_at(packed: bytes) -> int:
    return _twins_at(packed) + packed[TWIN_COUNT]


def _id_at(packed: bytes) -> int:
    return _sizes_at(packed) + 3 * packed[SEATS]


class Field(Generic[Value]):
    """Unpacked when first read, since most bots read few fields; an ordinary attribute from then on."""

    def __init__(self, read: Callable[[bytes], Value]) -> None:
        self._read = read
        self._name = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, view: Any, owner: object) -> Value:
        if view is None:
            return cast(Value, self)
        value = self._read(view._packed)
        setattr(view, self._name, value)
        return value


def read_legal_moves(packed: bytes) -> list[Move]:
    count: i64 = packed[MOVE_COUNT]
    return [_MOVES[i64(read_u16_le(packed, HEAD_SIZE + 2 * place))] for place in range(count)]


def read_hand_codes(packed: bytes) -> list[int]:
    hand = Hand()
    hand.held = read_i64_le(packed, HELD)
    if packed[TWIN_COUNT]:
        hand.twins = packed[_twins_at(packed) : _sizes_at(packed)]
    return hand.cards()


def read_hand(packed: bytes) -> list[Card]:
    return [_CARDS[card] for card in read_hand_codes(packed)]


def read_hand_sizes(packed: bytes) -> list[int]:
    start = _sizes_at(packed)
    return list(packed[start : start + packed[SEATS]])


def read_totals(packed: bytes) -> list[int]:
    return [_pair(packed, place) for place in range(_sizes_at(packed) + packed[SEATS], _id_at(packed), 2)]


def read_game_id(packed: bytes) -> str:
    start = _id_at(packed)
    return packed[start : start + packed[ID_SIZE]].decode()


def read_history_log(packed: bytes) -> bytes:
    return packed[_id_at(packed) + packed[ID_SIZE] :]


def read_history(packed: bytes) -> list[Event]:
    return read_events(read_history_log(packed))


def discards_after(starter: int, log: bytes) -> list[Card]:
    """The discard pile that a history leaves, with its top card last."""
    pile = [_CARDS[starter]]
    for place in range(0, len(log), 2):
        kind = log[place] // MAX_SEATS
        if kind >= PLAYED:
            pile.append(_CARDS[log[place + 1]])
        elif kind == RESHUFFLED:
            pile = [pile[-1]]
    return pile


def read_turn(packed: bytes) -> int:
    return _four(packed, TURN)


def read_debt(packed: bytes) -> int:
    return _four(packed, DEBT)


def read_suit(packed: bytes) -> str | None:
    return SUIT_NAMES[packed[SUIT]]
