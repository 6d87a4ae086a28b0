"""What goes into a match and what comes out of it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple


class Cause(StrEnum):
    """Why a seat forfeited a game."""

    ILLEGAL_MOVE = "illegal_move"
    BAD_REPLY = "bad_reply"
    EXCEPTION = "exception"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    UNREACHABLE = "unreachable"


@dataclass(frozen=True, slots=True)
class Clock:
    """A move may take `move_time_ms`; overruns draw on a bank that lasts for one game."""

    move_time_ms: int = 100
    time_bank_ms: int = 1000


@dataclass(frozen=True, slots=True)
class Fault:
    """One seat's forfeit of one game. `message` and `answer` are short, and safe to store as text."""

    seat: int
    round: int
    event: int
    """How many of the round's events had happened."""
    cause: Cause
    message: str
    view: dict[str, Any]
    answer: str | None


class PlayedGame(NamedTuple):
    """A finished game. Every tuple but `winner_seats` and `faults` is by seat."""

    deal: int
    rotation: int
    attempt: int
    """0 at a table with duplicate deals, where playing again gives the same cards."""
    seating: tuple[int, ...]
    """For each seat, its bot's place in the table's list of bots."""
    totals: tuple[int, ...]
    winner_seats: tuple[int, ...]
    rounds_won: tuple[int, ...]
    """Rounds in which the seat went out."""
    first_dealer: int
    endings: str
    """A letter for each round: o(ut), b(locked) or c(apped)."""
    points: tuple[int, ...]
    """Every round's points, round after round: seat s in round r (from 0) is at r * seats + s."""
    replay: bytes
    """For `engine.stored`."""
    faults: tuple[Fault, ...]

    @property
    def number(self) -> int:
        """The game's place in its match, from 0."""
        return self.deal * len(self.seating) + self.rotation


@dataclass(slots=True)
class Thinking:
    """How long a bot took over the moves that it was asked for. It varies by run, so no rank uses it."""

    moves: int = 0
    seconds: float = 0.0
    worst_seconds: float = 0.0
    clock_share: float = 0.0
    """The most that any move took of the time that it had. 1 is a timeout."""

    def add(self, moves: int, seconds: float, worst_seconds: float, clock_share: float) -> None:
        self.moves += moves
        self.seconds += seconds
        self.worst_seconds = max(self.worst_seconds, worst_seconds)
        self.clock_share = max(self.clock_share, min(clock_share, 1.0))

    def merge(self, other: "Thinking") -> None:
        self.add(other.moves, other.seconds, other.worst_seconds, other.clock_share)

    @property
    def mean_ms(self) -> float:
        return round(1000 * self.seconds / max(self.moves, 1), 3)

    @property
    def worst_ms(self) -> float:
        return round(1000 * self.worst_seconds, 3)

    def to_json(self) -> dict[str, float]:
        return {"mean_ms": self.mean_ms, "worst_ms": self.worst_ms, "clock_share": round(self.clock_share, 4)}
