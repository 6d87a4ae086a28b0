"""A game spelled out, so that it can be read without playing it. `stored` has a shorter form.

Format 1 is the byte 1, the number of seats, and then the rounds. With cards and events' kinds as in
`codes`, a round is:

    1 byte each    the dealer, the ending, the starter, the number of cards dealt
    2 bytes each   every seat's points, high byte first
    1 byte each    the cards in the order of dealing, starting left of the dealer
    the events
    the byte 255

Most events are a draw or a plain play by the seat of the event before (at first, the dealer) or by the
seat to its left. They take one byte: card + 53 * (1 for a play + 2 for the seat to the left).
Any other event takes three: 212 + its kind, its seat, its card.
"""

from dataclasses import dataclass
from typing import Any, Final

from librt.strings import BytesWriter

from eights.engine.cards import CARDS, Card
from eights.engine.codes import CARD_KINDS, DREW, ENDINGS, MAX_SEATS, PLAYED
from eights.engine.events import Event, read_events
from eights.engine.native import i64
from eights.engine.round import Round
from eights.engine.stock import put

FORMAT: Final = 1
A_PLAY: Final = CARD_KINDS
TO_THE_LEFT: Final = 2 * CARD_KINDS
LONG_FORM: Final = 4 * CARD_KINDS
END_OF_ROUND: Final = 255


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


def start_replay(seats: i64) -> BytesWriter:
    out = BytesWriter()
    put(out, FORMAT)
    put(out, seats)
    return out


def write_round(out: BytesWriter, ended: Round, points: list[int]) -> None:
    put(out, ended.dealer)
    put(out, ended.ending)
    put(out, ended.starter)
    put(out, len(ended.dealt))
    for cost in points:
        put(out, cost >> 8)
        put(out, cost & 255)
    out.write(ended.dealt)
    before = ended.dealer
    for place in range(0, len(ended.events), 2):
        head: i64 = int(ended.events[place])
        card: i64 = int(ended.events[place + 1])
        kind, seat = head // MAX_SEATS, head % MAX_SEATS
        if kind in (DREW, PLAYED) and (seat == before or seat == _left_of(before, ended.seats)):
            put(out, card + (A_PLAY if kind == PLAYED else 0) + (0 if seat == before else TO_THE_LEFT))
        else:
            put(out, LONG_FORM + kind)
            put(out, seat)
            put(out, card)
        before = seat
    put(out, END_OF_ROUND)


def _left_of(seat: i64, seats: i64) -> i64:
    return (seat + 1) % seats


def read_replay(replay: bytes) -> list[RoundReplay]:
    if replay[0] != FORMAT:
        raise ValueError(f"this replay has format {replay[0]}, which needs a newer release of Eights")
    seats = replay[1]
    rounds: list[RoundReplay] = []
    start = 2
    while start < len(replay):
        dealer, ending, starter, dealt_size = list(replay[start : start + 4])
        dealt_at = start + 4 + 2 * seats
        events_at = dealt_at + dealt_size
        end = replay.index(END_OF_ROUND, events_at)
        dealt = [CARDS[card] for card in replay[dealt_at:events_at]]
        rounds.append(
            RoundReplay(
                dealer=dealer,
                ending=ENDINGS[ending],
                points=tuple([replay[at] << 8 | replay[at + 1] for at in range(start + 4, dealt_at, 2)]),
                hands=tuple([tuple(dealt[(seat - dealer - 1) % seats :: seats]) for seat in range(seats)]),
                starter=CARDS[starter],
                events=tuple(read_events(_widen(replay[events_at:end], dealer, seats))),
            )
        )
        start = end + 1
    return rounds


def _widen(stored: bytes, dealer: int, seats: int) -> bytes:
    """Stored events in the engine's two-byte form."""
    events = BytesWriter()
    seat = dealer
    place = 0
    while place < len(stored):
        code = stored[place]
        if code >= LONG_FORM:
            kind, seat, card = code - LONG_FORM, stored[place + 1], stored[place + 2]
            place += 3
        else:
            kind, card = PLAYED if code % TO_THE_LEFT >= A_PLAY else DREW, code % CARD_KINDS
            seat = _left_of(seat, seats) if code >= TO_THE_LEFT else seat
            place += 1
        put(events, kind * MAX_SEATS + seat)
        put(events, card)
    return events.getvalue()
