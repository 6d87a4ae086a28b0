"""Python strategies in a sandboxed process, which is theirs alone: nothing patched is ever put back."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Final, final

from eights._once import Arguments, values_in
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failure
from eights.arena.uploads.guest.interpreter import Interpreter
from eights.arena.uploads.guest.meter import Meter
from eights.arena.uploads.python import clocks, generators
from eights.arena.uploads.python.offered import preload
from eights.arena.uploads.python.patches import apply
from eights.arena.uploads.python.runtime import Runtime
from eights.arena.uploads.python.streams import Output
from eights.engine.packing import read_legal_moves
from eights.engine.rules import Rules
from eights.engine.view import View, view_over

# mypyc reads a module's own constants directly, but looks an imported name up each time.
_view_over: Final = view_over


def prepare() -> None:
    preload()
    apply(generators.patches())
    clocks.patch_datetime()


def start(bundle: Bundle, rules: Rules, meter: Meter, log: Callable[[str], None]) -> "PythonInterpreter":
    meter.install()
    return PythonInterpreter(bundle, rules, meter, log)


@final
class PythonInterpreter(Interpreter):
    def __init__(self, bundle: Bundle, rules: Rules, meter: Meter, log: Callable[[str], None]) -> None:
        self._runtime = Runtime(bundle, setting_up=meter.setting_up, running_once=self._running_once)
        self._meter = meter
        self._rules = rules
        self._packed_view = b""
        self._log = log
        apply([*self._runtime.patches, *clocks.patches(meter.sleep)])
        self._runtime.show_sources()
        self._capture_output()

    @property
    def quickest_load(self) -> float:
        return self._runtime.quickest_load

    def use_rules(self, rules: Rules) -> None:
        self._rules = rules

    def begin(self, lane: int, seed: bytes) -> None:
        self._runtime.begin(lane, seed)

    def move(self, lane: int, packed_view: bytes) -> int:
        self._packed_view = packed_view
        return self._runtime.move(lane, _view_over(packed_view, self._rules, read_legal_moves(packed_view)))

    def failure(self, lane: int, error: BaseException, *, loading: bool) -> Failure:
        self._capture_output()  # The strategy may have replaced the streams that its traceback goes to.
        return self._runtime.failure(lane, error, loading=loading)

    def _running_once(self, arguments: Arguments) -> AbstractContextManager[object]:
        # The view is unpacked again, since the strategy may have changed its own.
        packed = self._packed_view
        shown = len(packed) > 0 and _shows_position(arguments, View.unpack(packed, self._rules))
        return self._meter.running_once(shown)

    def _capture_output(self) -> None:
        sys.stdout = sys.stderr = Output(self._log)


def _shows_position(arguments: Arguments, view: View) -> bool:
    """They hold the game's id, the whole hand or all the legal moves, and not just as part of a deck."""
    words = {value for value in values_in(arguments) if isinstance(value, str)}
    if any(view.game in word for word in words):
        return True
    if words.issuperset(view.rules.deck):
        return False
    return words.issuperset(view.legal_moves) or (len(view.hand) > 1 and words.issuperset(view.hand))
