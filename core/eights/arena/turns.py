"""Writes a packed view straight to JSON, which is many times faster than encoding a View."""

import json
from collections.abc import Iterable
from typing import Final

from librt.strings import BytesWriter, read_u16_le

from eights.engine import packing
from eights.engine.cards import CARDS, MOVES, SUIT_NAMES
from eights.engine.codes import MAX_SEATS, PLAYED, RESHUFFLED
from eights.engine.events import read_events
from eights.engine.native import i64
from eights.engine.stock import put

ALWAYS_SENT: Final = ("game", "turn", "legal_moves")
OPTIONAL: Final = (
    *("seat", "dealer", "round", "hand", "top_card", "suit", "hand_sizes", "totals", "stock_size"),
    *("direction", "drawn", "debt", "starter", "history", "discard_pile"),
)
"""A choice of fields is a number, with a bit for each of these."""


def choose_fields(names: Iterable[str]) -> int:
    """Passes over a name that is not optional."""
    return sum({1 << OPTIONAL.index(name) for name in names if name in OPTIONAL})


WHOLE: Final[int] = choose_fields(OPTIONAL)
_SEAT: Final[i64] = choose_fields(["seat"])
_DEALER: Final[i64] = choose_fields(["dealer"])
_ROUND: Final[i64] = choose_fields(["round"])
_HAND: Final[i64] = choose_fields(["hand"])
_TOP_CARD: Final[i64] = choose_fields(["top_card"])
_SUIT: Final[i64] = choose_fields(["suit"])
_HAND_SIZES: Final[i64] = choose_fields(["hand_sizes"])
_TOTALS: Final[i64] = choose_fields(["totals"])
_STOCK_SIZE: Final[i64] = choose_fields(["stock_size"])
_DIRECTION: Final[i64] = choose_fields(["direction"])
_DRAWN: Final[i64] = choose_fields(["drawn"])
_DEBT: Final[i64] = choose_fields(["debt"])
_STARTER: Final[i64] = choose_fields(["starter"])
_HISTORY: Final[i64] = choose_fields(["history"])
_DISCARD_PILE: Final[i64] = choose_fields(["discard_pile"])

_CARD_TEXTS: Final = [json.dumps(card).encode() for card in CARDS]
# An item of a list has its comma.
_CARD_ITEMS: Final = [text + b"," for text in _CARD_TEXTS]
_MOVE_ITEMS: Final = [json.dumps(move).encode() + b"," for move in MOVES]
_SUIT_TEXTS: Final = [json.dumps(suit).encode() for suit in SUIT_NAMES]
_EVENT_ITEMS: Final[list[bytes | None]] = [None] * (1 << 16)
"""By an event's two bytes, each written when it is first met."""
_COMMA: Final = 44
_ZERO: Final = 48


def write_turn(packed: bytes, fields: i64 = WHOLE) -> bytes:
    """What `View.to_json` gives, without the rules, as compact JSON. `fields` is from `choose_fields`."""
    out = BytesWriter()
    out.write(b'{"game":"')
    out.write(packing.read_game_id(packed).encode())  # It holds no character that JSON escapes.
    _write_number(out, b'","turn":', packing.read_turn(packed))
    if fields & _SEAT:
        _write_number(out, b',"seat":', packed[packing.SEAT])
    if fields & _DEALER:
        _write_number(out, b',"dealer":', packed[packing.DEALER])
    if fields & _ROUND:
        _write_number(out, b',"round":', packed[packing.ROUND])
    if fields & _HAND:
        _write_hand(out, packed)
    if fields & _TOP_CARD:
        _write_field(out, b',"top_card":', _CARD_TEXTS[packed[packing.TOP]])
    if fields & _SUIT:
        _write_field(out, b',"suit":', _SUIT_TEXTS[packed[packing.SUIT]])
    _write_legal_moves(out, packed)
    if fields & _HAND_SIZES:
        _write_numbers(out, b',"hand_sizes":[', packing.read_hand_sizes(packed))
    if fields & _TOTALS:
        _write_numbers(out, b',"totals":[', packing.read_totals(packed))
    if fields & _STOCK_SIZE:
        _write_number(out, b',"stock_size":', packed[packing.STOCK_SIZE])
    if fields & _DIRECTION:
        _write_field(out, b',"direction":', b"1" if packed[packing.CLOCKWISE] else b"-1")
    if fields & _DRAWN:
        _write_number(out, b',"drawn":', packed[packing.DRAWN])
    if fields & _DEBT:
        _write_number(out, b',"debt":', packing.read_debt(packed))
    if fields & _STARTER:
        _write_field(out, b',"starter":', _CARD_TEXTS[packed[packing.STARTER]])
    if fields & _HISTORY:
        _write_history(out, packing.read_history_log(packed))
    if fields & _DISCARD_PILE:
        _write_discard_pile(out, packed[packing.STARTER], packing.read_history_log(packed))
    out.write(b"}")
    return out.getvalue()


def _write_field(out: BytesWriter, key: bytes, value: bytes) -> None:
    out.write(key)
    out.write(value)


def _write_number(out: BytesWriter, key: bytes, number: i64) -> None:
    out.write(key)
    _write_digits(out, number)


def _write_digits(out: BytesWriter, number: i64) -> None:
    if number >= 10:
        _write_digits(out, number // 10)
    put(out, _ZERO + number % 10)


def _write_numbers(out: BytesWriter, key: bytes, numbers: list[int]) -> None:
    out.write(key)
    for number in numbers:
        _write_digits(out, number)
        put(out, _COMMA)
    _close_list(out)


def _close_list(out: BytesWriter) -> None:
    if out[len(out) - 1] == _COMMA:
        out.truncate(len(out) - 1)
    out.write(b"]")


def _write_hand(out: BytesWriter, packed: bytes) -> None:
    out.write(b',"hand":[')
    for card in packing.read_hand_codes(packed):
        out.write(_CARD_ITEMS[card])
    _close_list(out)


def _write_legal_moves(out: BytesWriter, packed: bytes) -> None:
    out.write(b',"legal_moves":[')
    for place in range(packing.HEAD_SIZE, packing.HEAD_SIZE + 2 * packed[packing.MOVE_COUNT], 2):
        out.write(_MOVE_ITEMS[packed[place] | packed[place + 1] << 8])
    _close_list(out)


def _write_history(out: BytesWriter, log: bytes) -> None:
    out.write(b',"history":[')
    size: i64 = len(log)
    for place in range(0, size, 2):
        code = i64(read_u16_le(log, place))
        text = _EVENT_ITEMS[code]
        if text is None:
            (event,) = read_events(log[place : place + 2])
            text = _EVENT_ITEMS[code] = json.dumps(event, separators=(",", ":")).encode() + b","
        out.write(text)
    _close_list(out)


def _write_discard_pile(out: BytesWriter, starter: i64, log: bytes) -> None:
    """As `packing.discards_after`."""
    out.write(b',"discard_pile":[')
    start, top = len(out), starter
    out.write(_CARD_ITEMS[top])
    size: i64 = len(log)
    for place in range(0, size, 2):
        event = i64(read_u16_le(log, place))
        kind = (event & 255) // MAX_SEATS
        if kind >= PLAYED:
            top = event >> 8
        elif kind == RESHUFFLED:
            out.truncate(start)
        else:
            continue
        out.write(_CARD_ITEMS[top])
    _close_list(out)
