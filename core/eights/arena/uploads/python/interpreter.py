"""Python strategies in a sandboxed process, which is theirs alone: nothing patched is ever put back."""

import sys
import time
from collections.abc import Callable

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failure
from eights.arena.uploads.guest.meter import Meter
from eights.arena.uploads.python import generators
from eights.arena.uploads.python.offered import preload
from eights.arena.uploads.python.patches import Patch, apply
from eights.arena.uploads.python.runtime import Runtime
from eights.arena.uploads.python.streams import Output
from eights.engine.rules import Rules
from eights.engine.view import View


def prepare() -> None:
    preload()
    apply(generators.patches())


def start(bundle: Bundle, rules: Rules, meter: Meter, log: Callable[[str], None]) -> "PythonInterpreter":
    return PythonInterpreter(bundle, rules, meter, log)


class PythonInterpreter:
    def __init__(self, bundle: Bundle, rules: Rules, meter: Meter, log: Callable[[str], None]) -> None:
        self._runtime = Runtime(bundle, setting_up=meter.setting_up)
        self._rules = rules
        self._log = log
        self._unpack = View.unpack
        apply([*self._runtime.patches, Patch(time, "sleep", meter.sleep)])
        self._runtime.show_sources()
        self._capture_output()

    @property
    def quickest_load(self) -> float:
        return self._runtime.quickest_load

    def begin(self, lane: int, seed: bytes) -> None:
        self._runtime.begin(lane, seed)

    def move(self, lane: int, packed_view: bytes) -> int:
        return self._runtime.move(lane, self._unpack(packed_view, self._rules))

    def failure(self, lane: int, error: BaseException, *, loading: bool) -> Failure:
        self._capture_output()  # The strategy may have replaced the streams that its traceback goes to.
        return self._runtime.failure(lane, error, loading=loading)

    def _capture_output(self) -> None:
        sys.stdout = sys.stderr = Output(self._log)
