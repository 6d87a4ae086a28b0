"""One game's JavaScript: an engine that runs prelude.js, and the answers to what that asks of us."""

from collections.abc import Callable
from typing import Any

from eights.arena.uploads.guest.json_runtime import Surroundings, TurnText
from eights.arena.uploads.javascript import quickjs
from eights.arena.uploads.javascript.engine import Engine, compile_source
from eights.arena.uploads.javascript.errors import Thrown
from eights.arena.uploads.javascript.modules import OWN_FILES, Modules, own_code
from eights.arena.uploads.javascript.quickjs import Value

_MS_PER_INTERRUPT = 1.0
"""QuickJS interrupts itself every 10,000 jumps and calls, which take about this long or less."""

_running: "Realm"
"""Callbacks from C are about this one. A process runs one realm at a time."""


class Realm:
    """`send` raises `Thrown`. Anything else that a callback raises stops the code, and is kept in `stop`."""

    def __init__(self, modules: Modules, surroundings: Surroundings) -> None:
        global _running
        _running = self
        self.stop: BaseException | None = None
        self.turns: list[TurnText] = []
        """Those that it has been sent in brief. A strategy may keep a view, and read its history later."""
        self._modules = modules
        self._surroundings = surroundings
        self._interrupts = 0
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
        prelude = engine.run(own_code(compile_source, OWN_FILES[0]).compiled)
        self._receive = engine.call(prelude, mailbox)
        engine.free(prelude)

    def send(self, message: str) -> str:
        """Gives the prelude's reply, once all promises have run their course."""
        global _running
        _running = self
        self._engine.c.JS_UpdateStackTop(self._engine.runtime)  # The thread may be another than last time.
        reply = self._send(message)
        self._engine.run_jobs()
        return reply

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
        engine = self._engine
        subject, _, text = engine.text_of(self._mailbox, b"request").partition(" ")
        try:
            reply, failed = self._answer(subject, text), 0
        except Thrown as thrown:
            reply, failed = engine.error(thrown), 1
        engine.put(self._mailbox, b"reply", reply)
        return failed

    def _answer(self, subject: str, text: str) -> Value:
        engine, modules = self._engine, self._modules
        if subject == "log":
            self._surroundings.log(text)
            self._surroundings.check_clock()
        elif subject == "turn":
            return engine.string(self.turns[int(text)].whole())
        elif subject == "resolve":
            importer, _, wanted = text.partition("\n")
            return engine.string(modules.resolve(importer, wanted))
        elif (data := modules.data(text)) is not None:
            return engine.string(data)
        elif not (code := modules.code(text)).is_module:
            return engine.run(code.compiled)
        return quickjs.NOTHING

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
