"""Plays many games side by side, so that each bot is asked for many moves at once.

A bot can see which games it is asked about together, and in what order, so neither may depend on a hidden
card. Were a game to come back sooner when the opponent's move was forced, that would show. So where two
bots could see it, games go on in steps, and a move takes a step whether it was forced or chosen, unless all
at the table can see that it was forced.

A bot may sit at several tables at once, and is then asked about the games of them all together.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Final, final

from eights.arena.chair import Chair
from eights.arena.live_games import NOBODY, LiveGame
from eights.arena.players import Player
from eights.arena.records import PlayedGame
from eights.arena.strikes import MAX_STRIKES, Strikes
from eights.bots.simple import Reflex
from eights.engine.codes import NO_MOVE
from eights.engine.native import i64
from eights.engine.round import Round

ANYBODY: Final = -2
# What takes a step at a table: by how many of its bots see their batches, none, one or more.
_NOTHING: Final = 0
_ITS_CHOICES: Final = 1
_PUBLIC_MOVES: Final = 2


@final
class Side:
    """A bot, and the chairs that wait for it. A house bot never sees its batches."""

    def __init__(
        self, player: Player, strikes: Strikes, reflex: Reflex | None = None, *, is_house: bool = False
    ) -> None:
        self.player = player
        self.strikes: Final = strikes
        self.reflex = reflex
        self.is_house = is_house
        self.waiting: list[Chair] = []
        self.games: list[LiveGame] = []
        """Those of the waiting chairs."""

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
class Lanes:
    """One table's games. Each is played in a lane, and when it has ended the next takes its place.

    `sides` has the side of each of the table's bots. Any thread may clear `is_wanted`.
    """

    def __init__(self, sides: list[int], games: Iterator[LiveGame]) -> None:
        self.sides: Final = sides
        self.is_wanted = True
        self.played: Final[list[PlayedGame]] = []
        """In no particular order."""
        self.games: list[LiveGame | None] = []
        self.playing: i64 = 0
        self.has_more = True
        self.to_come = games
        self.first_lanes: list[int] = []
        """For each bot, where these begin among all of its lanes."""
        self.steps: i64 = _NOTHING

    def is_over(self) -> bool:
        return not self.is_wanted or not (self.has_more or self.playing > 0)

    def clear(self) -> None:
        """Puts the games in play back as they stand, to go on with new players."""
        interrupted = [game for game in self.games if game is not None]
        for game in interrupted:
            if game.is_asking:
                game.is_asking = False
                game.chairs[game.state.round.seat].turn -= 1
        self.to_come = chain(interrupted, self.to_come)
        self.games, self.playing, self.has_more = [], 0, True


@final
class Stepper:
    """Plays the games of tables that have as many seats as each other, `width` of each table's at a time."""

    def __init__(
        self, sides: dict[int, Side], tables: list[Lanes], width: int, checkpoint: Callable[[], None]
    ) -> None:
        places = list(sides)
        self._sides: Final = list(sides.values())
        self._tables: Final = tables
        self._checkpoint = checkpoint
        self._seated: Final = [[places.index(side) for side in table.sides] for table in tables]
        lanes_taken = [0] * len(places)
        for table, seated in zip(tables, self._seated, strict=True):
            table.games = [None] * width
            table.first_lanes = [lanes_taken[side] for side in seated]
            table.steps = min(len([side for side in seated if not self._sides[side].is_house]), _PUBLIC_MOVES)
            for side in seated:
                lanes_taken[side] += width

    def play(self) -> None:
        phases = self._phases()
        while not all(table.is_over() for table in self._tables):
            for mover, tables in phases:
                for number in tables:
                    self._fill_lanes(number)
                self._ask_waiting()  # House bots, in new games that have yet to reach their first step.
                for number in tables:
                    self._take_steps(self._tables[number], mover)
                self._ask_waiting()

    def _phases(self) -> list[tuple[int, list[int]]]:
        """Whose step it is, one after another, and at which tables.

        With two seats the sides take steps in turn, which gathers each one's games. With more, a bot would
        learn from the waits which opponent has which seat.
        """
        numbers = list(range(len(self._tables)))
        in_turn = [each for each in numbers if len(self._seated[each]) == 2 and self._tables[each].steps]
        phases = [
            (side, [each for each in in_turn if side in self._seated[each]])
            for side in range(len(self._sides))
            if not self._sides[side].is_house
        ]
        phases.append((ANYBODY, [each for each in numbers if each not in in_turn]))
        return [phase for phase in phases if phase[1]]

    def _fill_lanes(self, number: i64) -> None:
        """A lane isn't filled as its game ends: within a step, those that end by a forced move end first."""
        table = self._tables[number]
        if not (table.has_more and table.is_wanted) or table.playing == len(table.games):
            return
        seated = self._seated[number]
        for lane in range(len(table.games)):
            if table.games[lane] is None:
                game = table.games[lane] = next(table.to_come, None)
                if game is None:
                    table.has_more = False
                    return
                game.table, game.lane, game.steps = number, lane, table.steps
                for chair in game.chairs:
                    place = game.seating[chair.seat]
                    chair.side, chair.lane = seated[place], table.first_lanes[place] + lane
                    if chair.fault is None:
                        chair.reflex = self._sides[chair.side].reflex
                table.playing += 1
                self._checkpoint()
                self._play_on(game, False)

    def _take_steps(self, table: Lanes, mover: i64) -> None:
        if table.is_wanted and table.playing > 0:
            for game in table.games:
                if game is not None and (game.mover == mover or mover == ANYBODY):
                    self._play_on(game, True)

    def _ask_waiting(self) -> None:
        asked = True
        while asked:
            asked = False
            for side in self._sides:
                if side.waiting:
                    asked = True
                    self._checkpoint()
                    games, side.games = side.games, []
                    chairs = side.ask()
                    for place in range(len(chairs)):
                        game = games[place]
                        game.is_asking = False
                        game.state.choose(chairs[place].move)
                        self._play_on(game, False)

    def _play_on(self, game: LiveGame, may_step: bool) -> None:
        """Goes on until a bot must be asked, or a move must wait for a step.

        With `may_step` it begins with the step that the game waits for.
        """
        state = game.state
        while not state.over:
            now = state.round
            if may_step:
                may_step, move = False, game.next_move
            else:
                move = now.forced_move()
                if game.steps != _NOTHING and self._takes_a_step(game, now, move):
                    game.mover, game.next_move = game.chairs[now.seat].side, move
                    return
            if move == NO_MOVE:
                chair = game.chairs[now.seat]
                reflex = chair.reflex
                if reflex is None:
                    chair.ask()
                    game.mover, game.is_asking = NOBODY, True
                    side = self._sides[chair.side]
                    side.waiting.append(chair)
                    side.games.append(game)
                    return
                state.choose(reflex.choose(now, chair.dice))
            else:
                state.apply(move)
        table = self._tables[game.table]
        table.played.append(game.result())
        table.games[game.lane] = None
        table.playing -= 1

    def _takes_a_step(self, game: LiveGame, now: Round, forced: i64) -> bool:
        if game.steps == _PUBLIC_MOVES:
            # That a seat could have gone on with a run is its secret, so a run is all one step. A stand-in's
            # moves take steps like any others, or a forfeit would show, and with it how the seat chooses.
            return not now.in_run() and (forced == NO_MOVE or not now.is_seen_to_be_forced(forced))
        # One bot among house bots is asked about all of its games every time, which tells it nothing.
        if forced != NO_MOVE:
            return False
        chair = game.chairs[now.seat]
        return chair.reflex is None and not self._sides[chair.side].is_house
