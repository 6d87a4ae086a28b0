"""A realm on QuickJS's C interface."""

from collections.abc import Callable
from threading import get_ident
from typing import Any

from eights.arena.uploads.guest.json_runtime import Surroundings
from eights.arena.uploads.javascript import quickjs
from eights.arena.uploads.javascript.engine import Engine, compile_source
from eights.arena.uploads.javascript.errors import Thrown
from eights.arena.uploads.javascript.modules import OWN_FILES, Compiler, Modules
from eights.arena.uploads.javascript.realm import Realm

_MS_PER_INTERRUPT = 1.0
"""QuickJS interrupts itself every 10,000 jumps and calls, which take about this long or less."""
_LOW_WORD = 0xFFFF_FFFF

_running: "NativeRealm"
"""Callbacks from C are about this one. A process runs one realm at a time."""


class NativeRealm(Realm):
    def __init__(self, modules: Modules, surroundings: Surroundings) -> None:
        global _running
        super().__init__(modules, surroundings)
        _running = self
        self._interrupts = 0
        self._thread = get_ident()
        engine = self._engine = Engine()
        c, context = engine.c, engine.context
        c.JS_SetInterruptHandler(engine.runtime, _interrupt, None)
        c.JS_SetModuleLoaderFunc(engine.runtime, _name_module, _load_module, None)
        mailbox = c.JS_NewObject(context)
        engine.put(
            mailbox, b"ring", c.JS_NewCFunction2(context, _ring, b"ring", 1, quickjs.NUMBER_TO_NUMBER, 0)
        )
        engine.put(
            mailbox, b"clock", c.JS_NewCFunction2(context, _clock, b"clock", 1, quickjs.NUMBER_TO_NUMBER, 0)
        )
        self._mailbox = mailbox  # The prelude keeps it alive.
        prelude = engine.run(modules.code(OWN_FILES[0]).compiled)
        self._receive = engine.call(prelude, mailbox)
        engine.free(prelude)

    @staticmethod
    def compiler() -> Compiler:
        return compile_source

    def send(self, message: str) -> str:
        self._enter()
        reply = self._send(message)
        self._engine.run_jobs()
        return reply

    def send_turn(self, turn: bytes) -> str | int:
        self._enter()
        engine = self._engine
        value = engine.call(self._receive, engine.parse(turn))
        reply = (value.payload or 0) & _LOW_WORD if value.tag == quickjs.INTEGER else engine.text(value)
        engine.run_jobs()
        return reply

    def _enter(self) -> None:
        global _running
        _running = self
        if (thread := get_ident()) != self._thread:
            self._thread = thread
            self._engine.c.JS_UpdateStackTop(self._engine.runtime)

    def close(self) -> None:
        self._engine.free(self._receive)
        self._engine.close()

    def _send(self, message: str) -> str:
        engine = self._engine
        return engine.text(engine.call(self._receive, engine.string(message)))

    def _interrupt(self) -> int:
        self._interrupts += 1
        self._surroundings.check_clock()
        return self.stop is not None

    def _ring(self) -> float:
        """1 if the reply in the mailbox is an error to throw."""
        engine, reply, failed = self._engine, quickjs.NOTHING, 0
        try:
            answer = self._answer(engine.text_of(self._mailbox, b"request"))
            if answer is not None:
                reply = engine.string(answer) if isinstance(answer, str) else engine.run(answer.compiled)
        except Thrown as thrown:
            reply, failed = engine.error(thrown), 1
        engine.put(self._mailbox, b"reply", reply)
        return failed

    def _name_module(self, importer: bytes, wanted: bytes) -> Any:
        file = self._modules.resolve(importer.decode(errors="replace"), wanted.decode(errors="replace"))
        return self._engine.c.js_strdup(self._engine.context, file.encode())

    def _load_module(self, name: bytes) -> Any:
        file, modules = name.decode(), self._modules
        if modules.data(file) is None and (code := modules.code(file)).is_module:
            module = self._engine.read(code.compiled)
        else:
            module = self._engine.read(modules.bridge(file, self._send(f"names {file}")))
        self._engine.free(module)  # The context keeps it alive.
        return module.payload

    def _guarded(self, work: Callable[..., Any], failed: Any, *arguments: bytes) -> Any:
        """No exception may leave a callback: C would go on as if it had succeeded."""
        try:
            try:
                return work(*arguments)
            except Thrown as thrown:
                self._engine.c.JS_Throw(self._engine.context, self._engine.error(thrown))
        except BaseException as error:
            self.stop = self.stop or error
        return failed


_interrupt = quickjs.InterruptHandler(lambda runtime, _: _running._guarded(_running._interrupt, 1))
_ring = quickjs.NumberFunction(lambda _: _running._guarded(_running._ring, 0))
_clock = quickjs.NumberFunction(lambda _: _running._interrupts * _MS_PER_INTERRUPT)
_name_module = quickjs.ModuleNamer(
    lambda context, importer, wanted, _: _running._guarded(_running._name_module, None, importer, wanted)
)
_load_module = quickjs.ModuleLoader(
    lambda context, name, _: _running._guarded(_running._load_module, None, name)
)
