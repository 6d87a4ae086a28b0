"""House bots as plain functions of a view."""

import random
from collections.abc import Callable
from functools import partial

from eights.bots.house import HOUSE_BOTS
from eights.bots.simple import Reflex
from eights.engine.cards import MOVES, Move
from eights.engine.knowledge import sample_game
from eights.engine.stock import Dice
from eights.engine.view import View


def house_bot(name: str) -> Callable[[View], Move]:
    """That house bot, as a function such as a strategy's `play`. Its chance comes from `random`."""
    check_house_name(name)
    return partial(_move_of, name)


def check_house_name(name: str) -> None:
    if name not in HOUSE_BOTS:
        raise ValueError(f"there is no house bot {name!r}: they are {', '.join(HOUSE_BOTS)}")


def _move_of(name: str, view: View) -> Move:
    if len(view.legal_moves) < 2:
        if not view.legal_moves:
            raise ValueError("the view has no legal move: it is another seat's turn, or the game is over")
        return view.legal_moves[0]
    strategy, key = HOUSE_BOTS[name].strategy, random.randbytes(16)
    if isinstance(strategy, Reflex):
        return MOVES[strategy.choose(sample_game(view, key).round, Dice(key))]
    return MOVES[strategy(view, Dice(key))]
