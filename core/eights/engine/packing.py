"""One seat's view as bytes: all that leaves the engine for a bot.

A packed view stands alone. It lives only between two processes of one release, so its layout may change.
After the head come the legal moves (2 bytes each), the hand, the hand sizes, the totals (2 bytes each),
the game's id and the history. Wider numbers have their low byte first.
"""

from collections.abc import Callable
from typing import Any, Final, Generic, TypeVar, cast

from librt.strings import BytesWriter, read_u16_le, read_u32_le, write_u16_le, write_u32_le

from eights.engine.cards import CARDS, MOVES, SUIT_NAMES, Card, Move
from eights.engine.codes import MAX_SEATS, NO_CARD, PENALISED, PLAYED, RESHUFFLED
from eights.engine.events import Event, read_events
from eights.engine.game_state import GameState
from eights.engine.native import i64, u16, u32
from eights.engine.stock import put

Value = TypeVar("Value")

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
HAND_SIZE: Final = 11
ID_SIZE: Final = 12
DEBT: Final = 13
TURN: Final = 17
HEAD_SIZE: Final = 21

# mypyc reads a module's own constants directly, but looks an imported name up each time.
_CARDS: Final = CARDS
_MOVES: Final = MOVES


def catch_up(seen: BytesWriter, events: BytesWriter, seat: i64) -> None:
    """Add the events that `seen` lacks, without the cards that other seats drew."""
    place: i64 = len(seen)
    while place < len(events):
        head, card = i64(events[place]), i64(events[place + 1])
        if head < (PENALISED + 1) * MAX_SEATS and head % MAX_SEATS != seat:
            card = NO_CARD
        write_u16_le(seen, u16(head | card << 8))
        place += 2


def pack_view(
    game: GameState, seat: i64, legal: list[int], game_id: bytes, turn: i64, seen: BytesWriter
) -> bytes:
    now = game.round
    hand = now.hands[seat]
    out = BytesWriter()
    put(out, seat)
    put(out, now.dealer)
    put(out, game.round_number)
    put(out, now.top)
    put(out, now.suit)
    put(out, now.starter)
    put(out, len(now.stock.cards))
    put(out, 1 if now.direction == 1 else 0)
    put(out, now.drawn)
    put(out, game.seats)
    put(out, len(legal))
    put(out, hand.size)
    put(out, len(game_id))
    write_u32_le(out, u32(now.debt))
    write_u32_le(out, u32(turn))
    for move in legal:
        write_u16_le(out, u16(move))
    hand.write(out)
    for each in now.hands:
        put(out, each.size)
    for total in game.totals:
        write_u16_le(out, u16(total))
    out.write(game_id)
    out.write(seen.getvalue())
    return out.getvalue()


def _four(packed: bytes, place: int) -> int:
    return int(read_u32_le(packed, place))


def _pair(packed: bytes, place: int) -> int:
    return int(read_u16_le(packed, place))


def _hand_at(packed: bytes) -> int:
    return HEAD_SIZE + 2 * packed[MOVE_COUNT]


def _sizes_at(packed: bytes) -> int:
    return _hand_at(packed) + packed[HAND_SIZE]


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


def unpack(kind: type, packed: bytes, rules: object) -> Any:
    """A `View`. Every bot reads the legal moves, and reading them now costs less."""
    view: Any = kind()
    view._packed = packed
    view.rules = rules
    view.legal_moves = read_legal_moves(packed)
    return view


def read_legal_moves(packed: bytes) -> list[Move]:
    count: i64 = packed[MOVE_COUNT]
    return [_MOVES[i64(read_u16_le(packed, HEAD_SIZE + 2 * place))] for place in range(count)]


def read_hand(packed: bytes) -> list[Card]:
    return [_CARDS[packed[place]] for place in range(_hand_at(packed), _sizes_at(packed))]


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
