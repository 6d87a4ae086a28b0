"""What languages have in common whose strategies are given each turn as JSON text, and answer with text."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from eights.arena.records import Cause
from eights.arena.turns import OPTIONAL, choose_fields, write_turn
from eights.arena.uploads.common.failures import ON_LOADING, Failed, Failure, OutOfTime
from eights.arena.uploads.common.limits import MEMORY_LIMIT_MB
from eights.arena.uploads.guest.interpreter import Interpreter
from eights.arena.uploads.guest.meter import Meter
from eights.engine.cards import MOVE_IDS, parse_move
from eights.engine.packing import read_legal_moves
from eights.engine.rules import Rules

LONGEST_TEXT = 250
_BRIEF = choose_fields(set(OPTIONAL) - {"history", "discard_pile"})
_YEAR_2000, _SECONDS_IN_A_YEAR = 946_684_800, 365 * 86_400


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What a runtime is given, by a sandbox or by its author's own process."""

    log: Callable[[str], None]
    check_clock: Callable[[], object]
    """Raises OutOfTime when the move has had its time."""
    setting_up: Callable[[], AbstractContextManager[object]]
    move_time_ms: int


class TurnText(Protocol):
    """A turn of the bot protocol, as compact JSON."""

    def legal_moves(self) -> Sequence[str]: ...

    def whole(self) -> bytes: ...

    def brief(self) -> bytes:
        """Without the history, and the fields that come after it, which few strategies read."""


class _PackedTurn:
    __slots__ = ("_packed",)

    def __init__(self, packed: bytes) -> None:
        self._packed = packed

    def legal_moves(self) -> Sequence[str]:
        return read_legal_moves(self._packed)

    def whole(self) -> bytes:
        return write_turn(self._packed)

    def brief(self) -> bytes:
        return write_turn(self._packed, _BRIEF)


class JsonRuntime(Protocol):
    """Runs one strategy's games side by side. `begin` and `move` raise `Failed` for what it does wrong."""

    quickest_load: float

    def begin(self, lane: int, seed: bytes) -> None:
        """Starts a new game, which takes the place of the lane's last."""

    def move(self, lane: int, rules: str, turn: TurnText) -> str:
        """The strategy's answer."""

    def end(self, lane: int) -> None: ...


class JsonInterpreter(Interpreter):
    """A `JsonRuntime` in a sandbox.

    It has no use for the meter's signal, whose handler would raise inside a callback from native code.
    """

    def __init__(
        self,
        make_runtime: Callable[[Surroundings], JsonRuntime],
        rules: Rules,
        meter: Meter,
        log: Callable[[str], None],
    ) -> None:
        self._rules = compact(rules.to_json())
        self._runtime = make_runtime(
            Surroundings(log, meter.check, meter.setting_up, meter.clock.move_time_ms)
        )

    @property
    def quickest_load(self) -> float:
        return self._runtime.quickest_load

    def use_rules(self, rules: Rules) -> None:
        self._rules = compact(rules.to_json())

    def begin(self, lane: int, seed: bytes) -> None:
        self._runtime.begin(lane, seed)

    def move(self, lane: int, packed_view: bytes) -> int:
        return move_id(self._runtime.move(lane, self._rules, _PackedTurn(packed_view)))

    def failure(self, lane: int, error: BaseException, *, loading: bool) -> Failure:
        self._runtime.end(lane)
        return explain(error, loading=loading)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def move_id(answer: str) -> int:
    if (known := MOVE_IDS.get(answer)) is not None:
        return known
    try:
        return parse_move(answer)
    except ValueError:
        text = answer[:LONGEST_TEXT]
        raise Failed(Cause.ILLEGAL_MOVE, f"{text!r} is not a move.", text) from None


def explain(error: BaseException, *, loading: bool) -> Failure:
    if isinstance(error, Failed):
        failure = error.failure
    elif isinstance(error, OutOfTime):
        failure = Failure(Cause.TIMEOUT, f"{error}.")
    elif isinstance(error, MemoryError):
        failure = Failure(Cause.MEMORY, f"Out of memory: a process has {MEMORY_LIMIT_MB} MB.")
    else:
        failure = Failure(Cause.EXCEPTION, f"{type(error).__name__}: {error}")
    return Failure(failure.cause, ON_LOADING * loading + failure.message, failure.answer)


def start_of_time(seed: bytes) -> int:
    """The second at which a strategy's clock starts. It varies, for those that seed a generator with it."""
    return _YEAR_2000 + int.from_bytes(seed[:4]) % _SECONDS_IN_A_YEAR
