"""Events as bots and replays show them."""

import struct
from collections.abc import Iterable, Mapping
from typing import Any, Final

from eights.engine import codes
from eights.engine.cards import CARDS, SUIT_NAMES, Card, parse_card, parse_suit
from eights.engine.frozen import FrozenDict

_TYPES: Final = ("draw", "penalty", "pass", "skip", "reverse", "reshuffle", "play")


class Event(FrozenDict[Any]):
    """Something that happened in a round: the same dict as in JSON, whose keys are also attributes.

    A key that an event lacks reads as None or False when used as an attribute.
    """

    type: str
    seat: int | None
    card: Card | None
    suit: str | None
    announced: bool
    run: bool

    def __init__(self, fields: Mapping[str, Any]) -> None:
        super().__init__(fields)
        vars(self).update(
            {"seat": None, "card": None, "suit": None, "announced": False, "run": False}, **self
        )

    __setattr__ = FrozenDict._refuse


class _EventsByCode(dict[int, Event]):
    """Each distinct event is built once, when first met."""

    def __missing__(self, code: int) -> Event:
        head, card = divmod(code, 256)
        kind, seat = divmod(head, codes.MAX_SEATS)
        fields: dict[str, Any] = {"type": _TYPES[min(kind, codes.PLAYED)]}
        if kind != codes.RESHUFFLED:
            fields["seat"] = seat
        if card != codes.NO_CARD:
            fields["card"] = CARDS[card]
        if kind >= codes.PLAYED:
            manner = (kind - codes.PLAYED) % codes.MANNERS
            marks = {
                "suit": SUIT_NAMES[codes.named_suit(manner)],
                "announced": manner >= codes.ANNOUNCED,
                "run": kind >= codes.PLAYED_IN_RUN,
            }
            fields.update({name: mark for name, mark in marks.items() if mark})
        event = self[code] = Event(fields)
        return event


_EVENTS: Final = _EventsByCode()


def read_events(log: bytes) -> list[Event]:
    return [_EVENTS[code] for code in struct.unpack(f">{len(log) // 2}H", log)]


def write_events(events: Iterable[Mapping[str, Any]]) -> bytes:
    """The inverse of `read_events`; raises ValueError for what is no event."""
    log = bytearray()
    for event in events:
        seat = event.get("seat", 0)
        if event.get("type") not in _TYPES or seat not in range(codes.MAX_SEATS):
            raise ValueError(f"{event!r:.80} is not an event")
        kind = _TYPES.index(event["type"])
        if kind == codes.PLAYED:
            kind += codes.naming(parse_suit(event["suit"])) if event.get("suit") else codes.PLAIN
            kind += codes.ANNOUNCED * bool(event.get("announced")) + codes.MANNERS * bool(event.get("run"))
        has_card = kind >= codes.PLAYED or event.get("card")
        card = parse_card(event.get("card", "")) if has_card else codes.NO_CARD
        log += bytes((kind * codes.MAX_SEATS + seat, card))
    return bytes(log)
