"""The part of QuickJS's C interface that we call, as quickjs.h declares it for 64-bit machines.

The package's own Python classes can't name a file, import a module, keep bytecode or say how much work a
script has done. Its library exports the whole engine, except on Windows, where `load` raises AttributeError.
"""

import ctypes
import functools
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from typing import Any


class Value(ctypes.Structure):
    """Whoever is given one must free it, or pass it to a function that takes it over."""

    _fields_ = (("payload", c_void_p), ("tag", c_int64))


OBJECT, INTEGER, NULL, UNDEFINED, EXCEPTION = -1, 0, 2, 3, 6
NOTHING = Value(None, UNDEFINED)

AS_SCRIPT, AS_MODULE, COMPILE_ONLY = 0, 1, 1 << 5
BYTECODE, WITHOUT_SOURCE = 1, 1 << 4
NUMBER_TO_NUMBER = 6
"""The one shape of native function that ctypes can write: its callbacks can't return a structure."""

InterruptHandler = CFUNCTYPE(c_int, c_void_p, c_void_p)
ModuleNamer = CFUNCTYPE(c_void_p, c_void_p, c_char_p, c_char_p, c_void_p)
ModuleLoader = CFUNCTYPE(c_void_p, c_void_p, c_char_p, c_void_p)
NumberFunction = CFUNCTYPE(c_double, c_double)

_RUNTIME = _CONTEXT = c_void_p
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    # The result, and then the arguments.
    "JS_NewRuntime": (_RUNTIME,),
    "JS_FreeRuntime": (None, _RUNTIME),
    "JS_SetMemoryLimit": (None, _RUNTIME, c_size_t),
    "JS_SetGCThreshold": (None, _RUNTIME, c_size_t),
    "JS_UpdateStackTop": (None, _RUNTIME),
    "JS_SetInterruptHandler": (None, _RUNTIME, InterruptHandler, c_void_p),
    "JS_SetModuleLoaderFunc": (None, _RUNTIME, ModuleNamer, ModuleLoader, c_void_p),
    "JS_ExecutePendingJob": (c_int, _RUNTIME, POINTER(_CONTEXT)),
    "JS_NewContext": (_CONTEXT, _RUNTIME),
    "JS_FreeContext": (None, _CONTEXT),
    "JS_Eval": (Value, _CONTEXT, c_char_p, c_size_t, c_char_p, c_int),
    "JS_EvalFunction": (Value, _CONTEXT, Value),
    "JS_WriteObject": (c_void_p, _CONTEXT, POINTER(c_size_t), Value, c_int),
    "JS_ReadObject": (Value, _CONTEXT, c_char_p, c_size_t, c_int),
    "JS_Call": (Value, _CONTEXT, Value, Value, c_int, POINTER(Value)),
    "JS_FreeValue": (None, _CONTEXT, Value),
    "JS_NewStringLen": (Value, _CONTEXT, c_char_p, c_size_t),
    "JS_ParseJSON": (Value, _CONTEXT, c_char_p, c_size_t, c_char_p),
    "JS_NewObject": (Value, _CONTEXT),
    "JS_NewError": (Value, _CONTEXT),
    "JS_NewCFunction2": (Value, _CONTEXT, NumberFunction, c_char_p, c_int, c_int, c_int),
    "JS_NewCModule": (c_void_p, _CONTEXT, c_char_p, c_void_p),
    "JS_ToCStringLen2": (c_void_p, _CONTEXT, POINTER(c_size_t), Value, c_bool),
    "JS_FreeCString": (None, _CONTEXT, c_void_p),
    "JS_GetPropertyStr": (Value, _CONTEXT, Value, c_char_p),
    "JS_SetPropertyStr": (c_int, _CONTEXT, Value, c_char_p, Value),
    "JS_Throw": (Value, _CONTEXT, Value),
    "JS_GetException": (Value, _CONTEXT),
    "js_strdup": (c_void_p, _CONTEXT, c_char_p),
    "js_free": (None, _CONTEXT, c_void_p),
}


@functools.cache
def load() -> Any:
    """Raises ImportError where the package isn't installed."""
    import _quickjs

    if ctypes.sizeof(c_void_p) != ctypes.sizeof(c_int64):
        raise ImportError("QuickJS is used only on 64-bit machines")
    library = ctypes.CDLL(_quickjs.__file__)
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
