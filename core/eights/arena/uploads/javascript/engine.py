"""One QuickJS runtime with one context, in Python's terms. Nothing in it is shared with another."""

import ctypes
from ctypes import byref, c_size_t, c_void_p

from eights.arena.uploads.common.limits import MEGABYTE, MEMORY_LIMIT_MB
from eights.arena.uploads.javascript import quickjs
from eights.arena.uploads.javascript.errors import OUT_OF_MEMORY, Thrown
from eights.arena.uploads.javascript.quickjs import EXCEPTION, NOTHING, NULL, OBJECT, UNDEFINED, Value

_MOST_BYTES = MEMORY_LIMIT_MB * MEGABYTE * 3 // 4
"""One game that takes all it can still leaves its process enough to say so."""


class Engine:
    """Its methods raise `Thrown` for an exception in JavaScript."""

    def __init__(self) -> None:
        self.c = quickjs.load()
        self.runtime = self.c.JS_NewRuntime()
        self.context = self.runtime and self.c.JS_NewContext(self.runtime)
        if not self.context:
            raise MemoryError
        self.c.JS_SetMemoryLimit(self.runtime, _MOST_BYTES)
        self.c.JS_SetGCThreshold(self.runtime, MEGABYTE)  # Most games are over by then.
        self._size = c_size_t()
        self._job_context = c_void_p()

    def close(self) -> None:
        self.c.JS_FreeContext(self.context)
        self.c.JS_FreeRuntime(self.runtime)

    def read(self, bytecode: bytes) -> Value:
        return self.checked(self.c.JS_ReadObject(self.context, bytecode, len(bytecode), quickjs.BYTECODE))

    def run(self, bytecode: bytes) -> Value:
        return self.checked(self.c.JS_EvalFunction(self.context, self.read(bytecode)))

    def call(self, function: Value, argument: Value) -> Value:
        """Takes the argument over."""
        result = self.c.JS_Call(self.context, function, NOTHING, 1, argument)
        self.c.JS_FreeValue(self.context, argument)
        return self.checked(result)

    def run_jobs(self) -> None:
        """Runs what promises have left to do, until there is nothing."""
        while outcome := self.c.JS_ExecutePendingJob(self.runtime, self._job_context):
            if outcome < 0:
                raise self._thrown()

    def string(self, text: str) -> Value:
        content = text.encode(errors="replace")
        return self.checked(self.c.JS_NewStringLen(self.context, content, len(content)))

    def parse(self, json: bytes) -> Value:
        return self.checked(self.c.JS_ParseJSON(self.context, json, len(json), b"<input>"))

    def text(self, value: Value) -> str:
        """Takes the value over. Empty if it can't be made a string."""
        address = self.c.JS_ToCStringLen2(self.context, self._size, value, False)
        self.c.JS_FreeValue(self.context, value)
        if not address:
            self.free(self.c.JS_GetException(self.context))
            return ""
        text = ctypes.string_at(address, self._size.value).decode(errors="replace")
        self.c.JS_FreeCString(self.context, address)
        return text

    def text_of(self, owner: Value, name: bytes) -> str:
        value = self.c.JS_GetPropertyStr(self.context, owner, name)
        return "" if value.tag == UNDEFINED else self.text(value)

    def put(self, owner: Value, name: bytes, value: Value) -> None:
        """Takes the value over."""
        self.c.JS_SetPropertyStr(self.context, owner, name, value)

    def error(self, thrown: Thrown) -> Value:
        """With no stack of its own, it gets that of the code that is running."""
        error = self.checked(self.c.JS_NewError(self.context))
        for name, text in ((b"name", thrown.name), (b"message", thrown.message), (b"stack", thrown.stack)):
            if text:
                self.put(error, name, self.string(text))
        return error

    def free(self, value: Value) -> None:
        self.c.JS_FreeValue(self.context, value)

    def checked(self, value: Value) -> Value:
        if value.tag == EXCEPTION:
            raise self._thrown()
        return value

    def _thrown(self) -> Thrown:
        error = self.c.JS_GetException(self.context)
        if error.tag == NULL:  # What QuickJS throws when it has no room even for an error.
            return Thrown(*OUT_OF_MEMORY)
        if error.tag != OBJECT:
            return Thrown("", self.text(error))
        name, message, stack = (self.text_of(error, part) for part in (b"name", b"message", b"stack"))
        shown = self.text(error)
        return Thrown(name, message if name else message or shown, stack)


_empty_module = quickjs.ModuleLoader(
    lambda context, name, _: quickjs.load().JS_NewCModule(context, name, None)
)


def compile_source(source: str, name: str, module: bool) -> bytes:
    """Bytecode that any engine can read. None of it is run, and what it imports is not looked at."""
    engine = Engine()
    try:
        c, context, content, size = engine.c, engine.context, source.encode(), c_size_t()
        c.JS_SetModuleLoaderFunc(engine.runtime, quickjs.ModuleNamer(), _empty_module, None)
        flags = quickjs.COMPILE_ONLY | (quickjs.AS_MODULE if module else quickjs.AS_SCRIPT)
        code = engine.checked(c.JS_Eval(context, content, len(content), name.encode(), flags))
        address = c.JS_WriteObject(context, byref(size), code, quickjs.BYTECODE | quickjs.WITHOUT_SOURCE)
        engine.free(code)
        if not address:
            raise MemoryError
        bytecode = ctypes.string_at(address, size.value)
        c.js_free(context, address)
        return bytecode
    finally:
        engine.close()
