"""What a sandboxed process needs of a language."""

from collections.abc import Callable
from typing import Protocol

from mypy_extensions import mypyc_attr

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failure
from eights.arena.uploads.guest.meter import Meter
from eights.engine.rules import Rules


@mypyc_attr(allow_interpreted_subclasses=True)
class Interpreter:
    """Runs one strategy's games side by side. `begin` and `move` raise whatever goes wrong.

    It is a base class, since mypyc calls a protocol's methods the slow way.
    """

    @property
    def quickest_load(self) -> float:
        """The fewest seconds that `begin` has taken."""
        raise NotImplementedError

    def use_rules(self, rules: Rules) -> None:
        """For the games that begin from now on."""
        raise NotImplementedError

    def begin(self, lane: int, seed: bytes) -> None:
        """Loads the strategy afresh for a new game, which takes the place of the lane's last."""
        raise NotImplementedError

    def move(self, lane: int, packed_view: bytes) -> int:
        """The id of the move that the lane's game chooses."""
        raise NotImplementedError

    def failure(self, lane: int, error: BaseException, *, loading: bool) -> Failure:
        """Ends the lane's game, and says what `error` means."""
        raise NotImplementedError


class InterpreterModule(Protocol):
    """The module that a `Language` names."""

    def prepare(self) -> None:
        """Called once in the fork server, to load all that a sealed process could not."""

    def start(self, bundle: Bundle, rules: Rules, meter: Meter, log: Callable[[str], None]) -> Interpreter:
        """Called once in a sealed process. It runs none of the strategy's code."""


class CompilerModule(InterpreterModule, Protocol):
    """That of a language that `is_compiled`."""

    def compile_main(self, source: bytes) -> bytes:
        """Called once in a sealed process of its own. `start` is given the result as the main file."""
