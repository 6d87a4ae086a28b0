"""Plays many games side by side, so that each bot is asked for many moves at once."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import mypyc_attr

from eights.arena.chair import Chair
from eights.arena.players import MAX_STRIKES, Player, Strikes
from eights.arena.records import PlayedGame
from eights.bots.simple import Reflex
from eights.engine.codes import NO_MOVE
from eights.engine.deals import Dealing
from eights.engine.game_state import GameState
from eights.engine.tables import Tables

ENDING_LETTERS: Final = "obc"


class Side:
    """One of the table's bots, and the chairs that wait for it."""

    def __init__(self, player: Player, strikes: Strikes, reflex: Reflex | None) -> None:
        self.player = player
        self.strikes = strikes
        self.reflex = reflex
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
    def __init__(self, deal: int, seating: tuple[int, ...], state: GameState) -> None:
        self.deal = deal
        self.seating = seating
        self.state = state
        self.chairs: list[Chair] = []
        self.choices: list[int] = []

    def play_on(self) -> Chair | None:
        """Make every move that needs no asking. Returns the chair to ask, or None at the end of the game."""
        state = self.state
        while not state.over:
            now = state.round
            move = now.forced_move()
            if move == NO_MOVE:
                chair = self.chairs[now.seat]
                reflex = chair.reflex
                if reflex is None:
                    chair.ask()
                    return chair
                move = reflex.choose(now, chair.dice)
                self.choices.append(move)
            state.apply(move)
        return None

    def result(self, rotation: int, attempt: int) -> PlayedGame:
        state = self.state
        faults = [chair.fault for chair in self.chairs if chair.fault is not None]
        return PlayedGame(
            self.deal,
            rotation,
            attempt,
            self.seating,
            tuple(state.totals),
            tuple(state.winners([fault.seat for fault in faults])),
            tuple(state.rounds_won),
            state.first_dealer,
            "".join([ENDING_LETTERS[ending] for ending in state.endings]),
            tuple(state.points),
            state.replay(),
            tuple(faults),
        )


class Rotation:
    """One rotation of some deals. As a game ends, the next deal takes its lane."""

    def __init__(
        self,
        tables: Tables,
        dealing: Dealing,
        sides: list[Side],
        number: int,
        attempt: int,
        checkpoint: Callable[[], None],
    ) -> None:
        self.tables = tables
        self.dealing = dealing
        self.sides = sides
        self.number = number
        self.attempt = attempt
        self.checkpoint = checkpoint
        self.to_deal: list[int] = []
        self.lanes: list[LiveGame] = []
        self.played: list[PlayedGame] = []

    def play(self, deals: list[int], width: int) -> list[PlayedGame]:
        self.to_deal = deals[::-1]
        while self.to_deal and len(self.lanes) < width:
            lane = len(self.lanes)
            self.lanes.append(self._next_game(lane))
            self._play_on(lane)
        while len(self.played) < len(deals):
            self.checkpoint()
            for side in self.sides:
                if side.waiting:
                    for chair in side.ask():
                        chair.choices.append(chair.move)
                        chair.game.apply(chair.move)
                        self._play_on(chair.lane)
        return self.played

    def _play_on(self, lane: int) -> None:
        while True:
            game = self.lanes[lane]
            chair = game.play_on()
            if chair is not None:
                self.sides[game.seating[chair.seat]].waiting.append(chair)
                return
            self.played.append(game.result(self.number, self.attempt))
            if not self.to_deal:
                return
            self.checkpoint()
            self.lanes[lane] = self._next_game(lane)

    def _next_game(self, lane: int) -> LiveGame:
        deal = self.to_deal.pop()
        state = GameState(self.tables, len(self.sides), self.dealing.key(deal, self.number, self.attempt))
        game = LiveGame(deal, self.dealing.seating(deal, self.number), state)
        for seat in range(state.seats):
            seat_key = self.dealing.seat_key(deal, self.number, self.attempt, seat)
            chair = Chair(state, game.choices, lane, seat, seat_key)
            chair.reflex = self.sides[game.seating[seat]].reflex
            game.chairs.append(chair)
        return game
