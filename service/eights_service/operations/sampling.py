"""How much a game asks of a bot under given rules, found by playing a few."""

import time
from dataclasses import dataclass
from functools import lru_cache

from eights.bots.simple import Greedy
from eights.engine.game import MAX_ROUNDS, GameState
from eights.engine.rules import Rules
from eights.engine.stock import Dice
from eights.engine.tables import tables_for

# About a hundred classic games. Counting moves, not games, bounds the time under any rules.
_MOVES = 30_000


@dataclass(frozen=True, slots=True)
class Sample:
    """For one seat in one game."""

    calls: float
    engine_seconds: float


@lru_cache(maxsize=256)
def sample(rules: Rules, seats: int) -> Sample:
    """Among greedy players, on the same cards every time."""
    tables, player, dice = tables_for(rules), Greedy(), Dice(b"sample")
    moves = calls = 0
    games = 0.0
    began = time.thread_time()
    while moves < _MOVES:
        game = GameState(tables, seats, f"sample {moves}".encode())
        first_move = moves
        while not game.over and (moves - first_move < _MOVES or game.round_number == 1):
            legal = game.legal_moves()
            calls += len(legal) > 1
            moves += 1
            game.apply(player.choose(game.round, dice) if len(legal) > 1 else legal[0])
        games += _part_played(game, rules)
    return Sample(calls / games / seats, (time.thread_time() - began) / games / seats)


def _part_played(game: GameState, rules: Rules) -> float:
    if game.over or rules.target_score is None:
        return 1.0
    return max(max(game.totals) / rules.target_score, (game.round_number - 1) / MAX_ROUNDS)
