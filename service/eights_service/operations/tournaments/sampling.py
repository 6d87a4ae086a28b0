"""How long a game is under given rules, and how much it asks of a bot, found by playing a few."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice

from eights.bots.simple import Greedy, Random, Reflex
from eights.engine.game_state import MAX_ROUNDS, GameState
from eights.engine.rules import Rules
from eights.engine.stock import Dice
from eights.engine.tables import tables_for

# About a hundred classic games. Counting moves, not games, bounds the time under any rules.
_MOVES = 30_000

_MOVES_AT_A_STRETCH = 64

MAX_GAME_MOVES = 200_000
"""Some 700 classic games in one. Its replay takes about 10 MB as JSON."""


@dataclass(frozen=True, slots=True)
class Sample:
    """For one seat in one game."""

    calls: float
    engine_seconds: float


@lru_cache(maxsize=256)
def sample(rules: Rules, seats: int) -> Sample:
    """Among greedy players, on the same cards every time."""
    moves = calls = 0
    games = 0.0
    began = time.thread_time()
    while moves < _MOVES:
        game = GameState(tables_for(rules), seats, f"sample {moves}".encode())
        first_move = moves
        for was_choice in _play(game, Greedy()):
            calls += was_choice
            moves += 1
            if moves - first_move >= _MOVES and game.round_number > 1:
                break
        games += _part_played(game, rules)
    return Sample(calls / games / seats, (time.thread_time() - began) / games / seats)


@lru_cache(maxsize=256)
def runs_too_long(rules: Rules, seats: int) -> bool:
    """Whether a game among greedy players, or one among random players, passes MAX_GAME_MOVES."""
    for player in (Greedy(), Random()):
        game = GameState(tables_for(rules), seats, b"sample")
        if sum(1 for _ in islice(_play(game, player), MAX_GAME_MOVES + 1)) > MAX_GAME_MOVES:
            return True
    return False


def _play(game: GameState, player: Reflex) -> Iterator[bool]:
    """Makes a move at each step, and says whether there was a choice."""
    dice = Dice(game.key)
    for move in count(1):
        if game.over:
            return
        if move % _MOVES_AT_A_STRETCH == 0:
            # Otherwise other requests' threads wait 5 ms for the interpreter after each read and write.
            time.sleep(0)
        legal = game.legal_moves()
        game.apply(player.choose(game.round, dice) if len(legal) > 1 else legal[0])
        yield len(legal) > 1


def _part_played(game: GameState, rules: Rules) -> float:
    if game.over or rules.target_score is None:
        return 1.0
    return max(max(game.totals) / rules.target_score, (game.round_number - 1) / MAX_ROUNDS)
