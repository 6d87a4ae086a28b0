"""Wasmtime as a sealed process can run it, and the compiling of a module."""

import functools
import re
from contextlib import suppress

import wasmtime

from eights.arena.records import Cause
from eights.arena.uploads.common.failures import Failed
from eights.arena.uploads.common.limits import INSTANCE_MB, MEGABYTE
from eights.arena.uploads.wasm.linking import link
from eights.arena.uploads.wasm.native import use_winch

THOROUGH, QUICK = COMPILERS = (b"cranelift", b"winch")
"""The second takes a second over a Go program where the first takes half a minute, but its code is slower."""
MOST_CODE_TO_OPTIMISE = 800 * 1024

_GUARD_BYTES = 64 * 1024
_HEADER_BYTES, _CODE_SECTION = 8, 10
_TARGETS = "Build it for WASI preview 1: `eights new --language rust`, `go` or `c` shows how."


@functools.cache
def engine(compiler: bytes) -> wasmtime.Engine:
    config = wasmtime.Config()
    # A sealed process has no threads, and not the 4 GB that a memory reserves by default.
    config.parallel_compilation = False
    config.memory_reservation = INSTANCE_MB * MEGABYTE
    config.memory_reservation_for_growth = 0
    config.memory_may_move = False
    config.memory_guard_size = _GUARD_BYTES
    # Each of these would be another memory.
    config.wasm_threads = config.wasm_multi_memory = config.wasm_gc = config.wasm_exceptions = False
    config.consume_fuel = True  # The program's clock is reckoned from it.
    if compiler == QUICK:
        use_winch(config)
    else:
        config.wasm_relaxed_simd_deterministic = True
    return wasmtime.Engine(config)


def compile_main(source: bytes) -> bytes:
    """Machine code for a module that is a WASI command. None of it is run. Raises `Failed` for any other."""
    compiler, module = _compiled(source)
    try:
        link(engine(compiler), module)
    except wasmtime.WasmtimeError as error:
        raise Failed(Cause.EXCEPTION, f"It needs more than WASI gives: {_brief(error)}. {_TARGETS}") from None
    exports = {export.name: export.type for export in module.exports}
    start = exports.get("_start")
    if not isinstance(start, wasmtime.FuncType) or start.params or start.results:
        raise Failed(Cause.EXCEPTION, f"It is not a command: it exports no function _start. {_TARGETS}")
    if not isinstance(exports.get("memory"), wasmtime.MemoryType):
        raise Failed(Cause.EXCEPTION, f"It is not a command: it exports no memory. {_TARGETS}")
    return b"".join([module.serialize(), compiler])


def load(code: bytes) -> tuple[wasmtime.Engine, wasmtime.InstancePre]:
    """Takes on trust that the code is what `compile_main` made."""
    its_engine = engine(QUICK if code.endswith(QUICK) else THOROUGH)
    return its_engine, link(its_engine, wasmtime.Module.deserialize(its_engine, code))


def _compiled(source: bytes) -> tuple[bytes, wasmtime.Module]:
    if _code_size(source) > MOST_CODE_TO_OPTIMISE:
        with suppress(wasmtime.WasmtimeError):  # It knows fewer instructions.
            return QUICK, wasmtime.Module(engine(QUICK), source)
    try:
        return THOROUGH, wasmtime.Module(engine(THOROUGH), source)
    except wasmtime.WasmtimeError as error:
        problem = f"It is damaged, or is not a module that runs here: {_brief(error)}."
        raise Failed(Cause.EXCEPTION, problem) from None


def _code_size(source: bytes) -> int:
    """Without its data and debug information. A section is its number, its size in LEB128, and its bytes."""
    place = _HEADER_BYTES
    while head := re.match(rb"(?s)(.)([\x80-\xff]{0,4}[\0-\x7f])", source[place : place + 6]):
        size = sum((byte & 0x7F) << 7 * order for order, byte in enumerate(head[2]))
        if head[1][0] == _CODE_SECTION:
            return size
        place += head.end() + size
    return 0


def _brief(error: Exception) -> str:
    return re.sub(r"(\s*(Caused by:|\n)\s*(\d+: )?)+", ": ", str(error).strip())[:300]
