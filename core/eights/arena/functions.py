"""A Python function at the table, called in this process with no sandbox and no clock."""

from collections.abc import Callable
from time import perf_counter

from eights.arena.players import Chair, Sitting
from eights.engine.view import View


class FunctionBot:
    """An illegal answer forfeits the game, as any bot's does. An exception is its caller's to see."""

    def __init__(self, function: Callable[[View], str]) -> None:
        self.function = function

    def sit(self, sitting: Sitting) -> "_FunctionPlayer":
        return _FunctionPlayer(self.function, sitting)


class _FunctionPlayer:
    def __init__(self, function: Callable[[View], str], sitting: Sitting) -> None:
        self._function = function
        self._sitting = sitting

    def choose(self, chairs: list[Chair]) -> None:
        self._sitting.checkpoint()
        for chair in chairs:
            view, began = chair.view(), perf_counter()
            answer = self._function(view)
            self._sitting.add_move(perf_counter() - began)
            chair.answer(str(answer))

    def close(self) -> None:
        """It holds nothing."""
