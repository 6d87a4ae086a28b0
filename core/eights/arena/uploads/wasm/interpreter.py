"""WebAssembly programs in a sandboxed process, and their compiling in another."""

import os
from collections.abc import Callable
from functools import partial

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.guest.json_runtime import JsonInterpreter
from eights.arena.uploads.guest.meter import Meter
from eights.arena.uploads.wasm.engine import COMPILERS, engine
from eights.arena.uploads.wasm.engine import compile_main as compile_main
from eights.arena.uploads.wasm.runtime import Runtime
from eights.engine.rules import Rules


def prepare() -> None:
    os.environ["WASMTIME_BACKTRACE_DETAILS"] = "1"  # A trap names its line, if the module has that.
    for compiler in COMPILERS:
        engine(compiler)


def start(bundle: Bundle, rules: Rules, meter: Meter, log: Callable[[str], None]) -> JsonInterpreter:
    return JsonInterpreter(partial(Runtime, bundle), rules, meter, log)
