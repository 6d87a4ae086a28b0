"""Plays many games side by side, so that each bot is asked for many moves at once.

A bot can see which games it is asked about together, and in what order, so neither may depend on a hidden
card. Were a game to come back sooner when the opponent's move was forced, that would show. So where two
bots could see it, games go on in steps, and a move takes a step whether it was forced or chosen, unless all
at the table can see that it was forced.
"""

from collections.abc import Callable, Iterator
from typing import Any, Final, final

from librt.strings import StringWriter
from mypy_extensions import mypyc_attr

from eights.arena.chair import Chair
from eights.arena.players import Player
from eights.arena.records import PlayedGame
from eights.arena.strikes import MAX_STRIKES, Strikes
from eights.bots.simple import Reflex
from eights.engine.codes import NO_MOVE
from eights.engine.deals import Dealing
from eights.engine.game_state import GameState, deal_first_round
from eights.engine.native import i64
from eights.engine.round import Round
from eights.engine.stored import store
from eights.engine.tables import Tables

ENDING_LETTERS: Final = "obc"
# Whose step it is, where it is not one side's.
NOBODY: Final = -1
ANYBODY: Final = -2
_PLAYED_GAME: Final = PlayedGame
_new_tuple: Final[Any] = tuple.__new__


@final
class Side:
    """One of the table's bots, and the chairs that wait for it. A house bot never sees its batches."""

    def __init__(
        self, player: Player, strikes: Strikes, reflex: Reflex | None = None, *, is_house: bool = False
    ) -> None:
        self.player = player
        self.strikes = strikes
        self.reflex = reflex
        self.is_house = is_house
        self.waiting: list[Chair] = []

    def ask(self) -> list[Chair]:
        """Get a move or a forfeit for every waiting chair, and return those chairs."""
        chairs, self.waiting = self.waiting, []
        if not self.strikes.out:
            self.player.choose(chairs)
        for chair in chairs:
            if chair.move == NO_MOVE:
                if not self.strikes.out:
                    raise RuntimeError("a player left a turn unanswered")
                reason = f"not asked, after {MAX_STRIKES} failures in a row; the last: {self.strikes.message}"
                chair.forfeit(self.strikes.cause, reason)
        return chairs


@final
@mypyc_attr(acyclic=True)
class LiveGame:
    """A game that is yet to end. `seating` has each seat's side, and `seat_keys` its source of chance."""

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

    def games(self, rotation: int) -> Iterator[LiveGame]:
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


@final
class Stepper:
    """Plays games at one table, each in a lane. When a game has ended, the next takes its lane."""

    def __init__(self, sides: list[Side], checkpoint: Callable[[], None]) -> None:
        self.sides = sides
        self.checkpoint = checkpoint
        watching = len([side for side in sides if not side.is_house])
        self.has_steps = watching > 0
        self.by_public_moves = watching > 1
        self.lanes: list[LiveGame | None] = []
        self.playing = 0
        self.played: list[PlayedGame] = []

    def play(self, games: Iterator[LiveGame], width: int) -> list[PlayedGame]:
        """Returns the games in no particular order."""
        self.lanes = [None] * width
        # Two sides take steps in turn, which gathers each one's games. With more, a bot would learn from
        # the waits which opponent has which seat.
        movers = [0, 1] if self.by_public_moves and len(self.sides) == 2 else [ANYBODY]
        more = True
        while more or self.playing:
            for mover in movers:
                more = more and self._fill_lanes(games)
                self._ask_waiting()  # House bots, in new games that have yet to reach their first step.
                for lane in range(width):
                    self._play_on(lane, mover)
                self._ask_waiting()
        return self.played

    def _fill_lanes(self, games: Iterator[LiveGame]) -> bool:
        """False once the games have run out.

        A lane isn't filled as its game ends: within a step, those that end by a forced move end first.
        """
        for lane in range(len(self.lanes)):
            if self.lanes[lane] is None:
                game = self.lanes[lane] = next(games, None)
                if game is None:
                    return False
                for chair in game.chairs:
                    chair.lane = lane
                    chair.reflex = self.sides[game.seating[chair.seat]].reflex
                self.playing += 1
                self.checkpoint()
                self._play_on(lane, NOBODY)
        return True

    def _ask_waiting(self) -> None:
        asked = True
        while asked:
            asked = False
            for side in self.sides:
                if side.waiting:
                    asked = True
                    self.checkpoint()
                    for chair in side.ask():
                        chair.game.choose(chair.move)
                        self._play_on(chair.lane, NOBODY)

    def _play_on(self, lane: int, mover: i64) -> None:
        """Goes on until a bot must be asked, or a move must wait for a step. `mover` may take one step."""
        game = self.lanes[lane]
        if game is None:
            return
        state = game.state
        while not state.over:
            now = state.round
            move = now.forced_move()
            if self.has_steps and self._takes_a_step(game, move):
                if mover != ANYBODY and mover != game.seating[now.seat]:
                    return
                mover = NOBODY
            if move == NO_MOVE:
                chair = game.chairs[now.seat]
                reflex = chair.reflex
                if reflex is None:
                    chair.ask()
                    self.sides[game.seating[now.seat]].waiting.append(chair)
                    return
                state.choose(reflex.choose(now, chair.dice))
            else:
                state.apply(move)
        self.played.append(game.result())
        self.lanes[lane] = None
        self.playing -= 1

    def _takes_a_step(self, game: LiveGame, forced: i64) -> bool:
        now = game.state.round
        if self.by_public_moves:
            # That a seat could have gone on with a run is its secret, so a run is all one step. A stand-in's
            # moves take steps like any others, or a forfeit would show, and with it how the seat chooses.
            return not now.in_run() and (forced == NO_MOVE or not now.is_seen_to_be_forced(forced))
        # One bot among house bots is asked about all of its games every time, which tells it nothing.
        if forced != NO_MOVE or game.chairs[now.seat].reflex is not None:
            return False
        return not self.sides[game.seating[now.seat]].is_house
