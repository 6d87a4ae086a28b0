"""A table's games, from their first deal to their results."""

from collections.abc import Iterator
from typing import Any, Final, final

from librt.strings import StringWriter
from mypy_extensions import mypyc_attr

from eights.arena.chair import Chair
from eights.arena.records import PlayedGame
from eights.engine.codes import NO_MOVE
from eights.engine.deals import Dealing
from eights.engine.game_state import GameState, deal_first_round
from eights.engine.native import i64
from eights.engine.round import Round
from eights.engine.stored import store
from eights.engine.tables import Tables

ENDING_LETTERS: Final = "obc"
NOBODY: Final = -1
_PLAYED_GAME: Final = PlayedGame
_new_tuple: Final[Any] = tuple.__new__


@final
@mypyc_attr(acyclic=True)
class LiveGame:
    """A game that is yet to end. `seating` has each seat's bot, and `seat_keys` its source of chance."""

    def __init__(
        self,
        deal: int,
        rotation: int,
        attempt: int,
        seating: tuple[int, ...],
        state: GameState,
        seat_keys: list[bytes],
    ) -> None:
        self.deal = deal
        self.rotation = rotation
        self.attempt = attempt
        self.seating: Final = seating
        self.state: Final = state
        self.chairs: Final = [Chair(state, 0, seat, seat_keys[seat]) for seat in range(state.seats)]
        # The rest is the stepper's.
        self.table: i64 = 0
        self.lane: i64 = 0
        self.steps: i64 = 0
        self.mover: i64 = NOBODY  # the side whose step it waits for
        self.next_move: i64 = NO_MOVE  # that step's move, if it is forced
        self.is_asking = False

    def result(self) -> PlayedGame:
        state = self.state
        faults = [chair.fault for chair in self.chairs if chair.fault is not None]
        endings = StringWriter()
        for ending in state.endings:
            endings.append(ord(ENDING_LETTERS[ending]))
        # A named tuple's own constructor is Python code.
        fields = (
            self.deal,
            self.rotation,
            self.attempt,
            self.seating,
            tuple(state.totals),
            tuple(state.winners([fault.seat for fault in faults] if faults else ())),
            tuple(state.rounds_won),
            state.first_dealer,
            endings.getvalue(),
            tuple(state.points),
            store(state),
            tuple(faults),
        )
        played: PlayedGame = _new_tuple(_PLAYED_GAME, fields)
        return played


@final
class Deals:
    """A table's games of some deals. What a deal's rotations have in common is worked out once."""

    def __init__(self, tables: Tables, dealing: Dealing, numbers: list[int], attempt: int) -> None:
        self._tables = tables
        self._dealing = dealing
        self._numbers = numbers
        self._attempt = attempt
        self._seatings: list[tuple[int, ...]] = []
        self._first_rounds: list[Round] = []

    def games(self, rotations: list[int]) -> Iterator[LiveGame]:
        for rotation in rotations:
            for place in range(len(self._numbers)):
                yield self._game(place, rotation)

    def _game(self, place: int, rotation: int) -> LiveGame:
        deal, dealing = self._numbers[place], self._dealing
        if place == len(self._seatings):
            self._seatings.append(dealing.seating(deal, 0))
        seating = self._seatings[place]
        if rotation:
            seating = seating[rotation:] + seating[:rotation]
        key = dealing.key(deal, rotation, self._attempt)
        first: Round | None = None
        if dealing.duplicate:
            if place == len(self._first_rounds):
                self._first_rounds.append(deal_first_round(self._tables, len(seating), key))
            first = self._first_rounds[place].copy(self._first_rounds[place].stock.copy())
        state = GameState(self._tables, len(seating), key, first, spelled_out=False)
        seat_keys = dealing.seat_keys(deal, rotation, self._attempt)
        return LiveGame(deal, rotation, self._attempt, seating, state, seat_keys)
