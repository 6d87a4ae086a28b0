"""The stored form of a game, which can be read without playing it.

Format 1 is the byte 1, the number of seats, and then the rounds, compressed as one raw deflate stream.
A round is, with numbers big-endian and cards and events as in `codes`:

    1 byte each    the dealer, the ending, the starter, the number of cards dealt
    4 bytes        the length of the events, in bytes
    2 bytes each   every seat's points
    1 byte each    the cards in the order of dealing, starting left of the dealer
    2 bytes each   the events
"""

import struct
import zlib
from dataclasses import dataclass
from typing import Any, Final

from eights.engine.cards import CARDS, Card
from eights.engine.codes import ENDINGS
from eights.engine.events import Event, read_events

FORMAT: Final = 1
_ROUND_HEAD: Final = struct.Struct(">BBBBI")


@dataclass(frozen=True)
class RoundReplay:
    """A finished round. `hands` are as dealt; they and `points` are by seat."""

    dealer: int
    ending: str
    points: tuple[int, ...]
    hands: tuple[tuple[Card, ...], ...]
    starter: Card
    events: tuple[Event, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "dealer": self.dealer,
            "ending": self.ending,
            "points": list(self.points),
            "hands": [list(hand) for hand in self.hands],
            "starter": self.starter,
            "events": list(self.events),
        }


def write_round(
    dealer: int, ending: int, starter: int, points: list[int], dealt: list[int], events: list[int]
) -> bytes:
    record = [dealer, ending, starter, len(dealt)]
    for shift in (24, 16, 8, 0):
        record.append(len(events) >> shift & 255)
    for cost in points:
        record.append(cost >> 8)
        record.append(cost & 255)
    return bytes(record + dealt) + bytes(events)


def join_rounds(seats: int, records: list[bytes]) -> bytes:
    # Runs of cards hardly repeat, so deflate's search for them is left out.
    packer = zlib.compressobj(wbits=-9, memLevel=5, strategy=zlib.Z_HUFFMAN_ONLY)
    return bytes([FORMAT, seats]) + packer.compress(b"".join(records)) + packer.flush()


def read_replay(replay: bytes) -> list[RoundReplay]:
    if replay[0] != FORMAT:
        raise ValueError(f"this replay has format {replay[0]}, which needs a newer release of Eights")
    seats = replay[1]
    body = zlib.decompress(replay[2:], wbits=-15)
    rounds: list[RoundReplay] = []
    start = 0
    while start < len(body):
        dealer, ending, starter, dealt_size, events_size = _ROUND_HEAD.unpack_from(body, start)
        points_at = start + _ROUND_HEAD.size
        dealt_at = points_at + 2 * seats
        events_at = dealt_at + dealt_size
        start = events_at + events_size
        dealt = [CARDS[card] for card in body[dealt_at:events_at]]
        rounds.append(
            RoundReplay(
                dealer=dealer,
                ending=ENDINGS[ending],
                points=struct.unpack_from(f">{seats}H", body, points_at),
                hands=tuple([tuple(dealt[(seat - dealer - 1) % seats :: seats]) for seat in range(seats)]),
                starter=CARDS[starter],
                events=tuple(read_events(body[events_at:start])),
            )
        )
    return rounds
