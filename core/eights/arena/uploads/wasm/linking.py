"""Gives a module's imports the methods of the turn that is running."""

import struct
from collections.abc import Callable
from typing import Any

import wasmtime

from eights.arena.uploads.wasm.native import VALUE_BYTES, HostFunction, c, take_message, view_of
from eights.arena.uploads.wasm.wasi import Turn

MODULE = "wasi_snapshot_preview1"
_NOT_CAPABLE = 76
_RESULT = struct.Struct("<I")


class Running:
    """Calls from a program are about this turn. A process runs one instance at a time."""

    turn: Turn


# Each function's arguments, as `struct` names them.
_SIGNATURES = {
    **dict.fromkeys(["fd_read", "fd_write", "poll_oneoff"], "IIII"),
    **dict.fromkeys(["fd_fdstat_get", "fd_filestat_get", "fd_fdstat_set_flags", "fd_prestat_get"], "II"),
    **dict.fromkeys(["args_sizes_get", "args_get", "environ_sizes_get", "environ_get"], "II"),
    **dict.fromkeys(["random_get", "clock_res_get"], "II"),
    **dict.fromkeys(["fd_close", "proc_exit"], "I"),
    "fd_seek": "IQII",
    "clock_time_get": "IQI",
    "sched_yield": "",
}


def _host_function(function: Callable[..., int], signature: str) -> Any:
    layout = struct.Struct(
        "<" + "".join(f"{sort}{VALUE_BYTES - struct.calcsize(sort)}x" for sort in signature)
    )
    size = max(layout.size, VALUE_BYTES)

    def call(data: int, caller: int, address: int, count: int) -> Any:
        try:
            values = view_of(address, size)
            _RESULT.pack_into(values, 0, Running.turn.call(function, layout.unpack_from(values)))
        except BaseException as error:
            # Its frames hold views of memory that is about to go.
            Running.turn.stop = error.with_traceback(None)
            return c.trap_new(b"stopped", len(b"stopped"))
        return None

    return HostFunction(call)


_FUNCTIONS = {name: _host_function(getattr(Turn, name), signature) for name, signature in _SIGNATURES.items()}
_REFUSAL = _host_function(lambda turn: _NOT_CAPABLE, "")


def link(engine: wasmtime.Engine, module: wasmtime.Module) -> wasmtime.InstancePre:
    """Raises WasmtimeError if it imports what WASI doesn't have. WASI's other functions refuse politely."""
    i32, sorts = wasmtime.ValType.i32(), {"I": wasmtime.ValType.i32, "Q": wasmtime.ValType.i64}
    linker = wasmtime.Linker(engine)
    for name, sort in {
        each.name or "": each.type for each in module.imports if each.module == MODULE
    }.items():
        if name in _SIGNATURES:
            results = [] if name == "proc_exit" else [i32]
            sort = wasmtime.FuncType([sorts[letter]() for letter in _SIGNATURES[name]], results)
        elif not isinstance(sort, wasmtime.FuncType) or sort.results != [i32]:
            continue
        function, label = _FUNCTIONS.get(name, _REFUSAL), name.encode()
        if error := c.linker_define_func_unchecked(
            linker.ptr(), MODULE.encode(), len(MODULE), label, len(label), sort.ptr(), function, None, None
        ):
            raise wasmtime.WasmtimeError(take_message(error, None))
    return linker.instantiate_pre(module)
