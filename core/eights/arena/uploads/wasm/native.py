"""The part of Wasmtime's C interface that every turn calls.

The package's Python classes take several times as long over a turn as the program does.
"""

import ctypes
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_int, c_int64, c_size_t, c_ssize_t, c_uint64, c_void_p
from typing import Any

import wasmtime
from wasmtime import _ffi

HostFunction = CFUNCTYPE(c_void_p, c_void_p, c_void_p, c_void_p, c_size_t)
"""Takes its data, the caller, the arguments and their number. Gives a trap, or nothing."""
VALUE_BYTES = 16
"""Each argument of a host function is in the low bytes of this many. Its result replaces the first."""

_POINTER = c_void_p
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    # The result, and then the arguments.
    "store_new": (_POINTER, _POINTER, _POINTER, _POINTER),
    "store_context": (_POINTER, _POINTER),
    "store_limiter": (None, _POINTER, *[c_int64] * 5),
    "store_delete": (None, _POINTER),
    "context_set_fuel": (_POINTER, _POINTER, c_uint64),
    "context_get_fuel": (_POINTER, _POINTER, _POINTER),
    "instance_pre_instantiate": (_POINTER, *[_POINTER] * 4),
    "instance_export_get": (c_bool, _POINTER, _POINTER, c_char_p, c_size_t, _POINTER),
    "func_call": (_POINTER, _POINTER, _POINTER, _POINTER, c_size_t, _POINTER, c_size_t, _POINTER),
    "memory_data": (_POINTER, _POINTER, _POINTER),
    "memory_data_size": (c_size_t, _POINTER, _POINTER),
    "trap_new": (_POINTER, c_char_p, c_size_t),
    "error_delete": (None, _POINTER),
    "linker_define_func_unchecked": (
        *(_POINTER, _POINTER, c_char_p, c_size_t, c_char_p, c_size_t),
        *(_POINTER, HostFunction, _POINTER, _POINTER),
    ),
}


class _Functions:
    """Named without their prefix. The library is opened again, so that the package's own types stay."""

    def __init__(self) -> None:
        library = ctypes.CDLL(str(_ffi.filename))
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(library, f"wasmtime_{name}")
            function.restype, function.argtypes = result, arguments
            setattr(self, name, function)


c: Any = _Functions()

_WINCH = 2
_WRITABLE = 0x200
_memoryview = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_ssize_t, c_int)(
    ("PyMemoryView_FromMemory", ctypes.pythonapi)
)


def view_of(address: int, size: int) -> memoryview:
    """It is good only until the memory is freed."""
    view: memoryview = _memoryview(address, size, _WRITABLE)
    return view


class Export:
    """Room for something that an instance exports."""

    def __init__(self, name: bytes) -> None:
        self._name = name
        self._extern = _ffi.wasmtime_extern_t()
        self._place = ctypes.addressof(self._extern)
        self.address = self._place + _ffi.wasmtime_extern_t.of.offset

    def find(self, context: int, instance: int) -> None:
        if not c.instance_export_get(context, instance, self._name, len(self._name), self._place):
            raise LookupError(self._name)


def take_message(error: int | None, trap: int | None) -> str:
    """What an error or a trap says, which frees it."""
    if error:
        return str(
            wasmtime.WasmtimeError._from_ptr(ctypes.cast(error, ctypes.POINTER(_ffi.wasmtime_error_t)))
        )
    return wasmtime.Trap._from_ptr(ctypes.cast(trap or 0, ctypes.POINTER(_ffi.wasm_trap_t))).message


def use_winch(config: wasmtime.Config) -> None:
    _ffi.wasmtime_config_strategy_set(config.ptr(), _WINCH)
    config.wasm_tail_call = config.wasm_function_references = config.wasm_relaxed_simd = False


def new_instance() -> ctypes.Structure:
    return _ffi.wasmtime_instance_t()
