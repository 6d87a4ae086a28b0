"""A game's rounds as the scripts draw them. The shape may change: programs use the API's replay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from eights.engine.replay import RoundReplay
from eights.engine.rules import Rules
from eights.ranking.names import EntrantName
from eights_service.http.web.games.captions import captions_of, cause_in_words
from eights_service.http.web.games.frames import Frame, frames_of
from eights_service.http.web.games.positions import as_python, view_at
from eights_service.http.web.names import short_names
from eights_service.model.errors import NotFound

_LONGEST_NAME = 30


class Fault(Protocol):
    @property
    def seat(self) -> int: ...
    @property
    def cause(self) -> str: ...
    @property
    def round(self) -> int: ...
    @property
    def event(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Rounds:
    """Those that are over."""

    records: Sequence[RoundReplay]
    rules: Rules
    names: Sequence[str]
    faults: Sequence[Fault]

    def to_draw(self, number: int) -> dict[str, Any]:
        record = self._record(number)
        return self.with_frames(number, record, frames_of(record, self.rules))

    def with_frames(self, number: int, record: RoundReplay, frames: Sequence[Frame]) -> dict[str, Any]:
        captions = captions_of(record, frames, self.rules, self.names)
        public_captions = captions_of(record, frames, self.rules, self.names, public=True)
        drawn = [
            {
                **vars(frame),
                "actor": event.seat if event else None,
                "laid": event is not None and event.type == "play",
                "taken": event.card if event and event.type != "play" else None,
                "caption": captions[done],
                "public_caption": public_captions[done],
                "forfeited": [
                    fault.seat for fault in self.faults if (fault.round, fault.event) <= (number, done)
                ],
                "faults": [
                    f"Fault: {self.names[fault.seat]} forfeits ({cause_in_words(fault.cause)})"
                    for fault in self.faults
                    if (fault.round, fault.event) == (number, done)
                ],
            }
            for done, (event, frame) in enumerate(zip((None, *record.events), frames, strict=True))
        ]
        points = record.points if record.ending else None
        return {
            "dealer": record.dealer,
            "points": points,
            "totals_before": self.totals(number - 1),
            "frames": drawn,
        }

    def position(self, number: int, done: int) -> dict[str, str]:
        view = view_at(self._record(number), self.rules, done, number, self.totals(number - 1))
        return {"python": as_python(view) if view else "# The round is over, so nobody is to move."}

    def totals(self, rounds: int) -> list[int]:
        """By seat, after this many rounds."""
        return [sum(each.points[seat] for each in self.records[:rounds]) for seat in range(len(self.names))]

    def _record(self, number: int) -> RoundReplay:
        if not 1 <= number <= len(self.records):
            raise NotFound(f"This game has rounds 1 to {len(self.records)}.")
        return self.records[number - 1]


def seat_names(seats: Sequence[EntrantName]) -> list[str]:
    """Short enough for the table, with the version or the seat only where that tells two apart."""
    bots = [seat.bot for seat in seats]
    short = short_names(bots, _LONGEST_NAME if len(bots) == 2 else _LONGEST_NAME // 2)
    return [
        short[seat.bot]
        + (f" {place}" if seats.count(seat) > 1 else f" v{seat.version}" if bots.count(seat.bot) > 1 else "")
        for place, seat in enumerate(seats)
    ]
