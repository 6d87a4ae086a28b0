"""A realm on the package's own Python classes, for Windows, where its library exports nothing else.

Those can't interrupt code or load a module. So this is only for an author's own machine: it has no limits,
its clock is the real one, and the one ES module that it can run is the main file.
"""

import json
import re
from typing import Any

import _quickjs

from eights.arena.uploads.guest.json_runtime import Surroundings
from eights.arena.uploads.javascript.errors import Thrown
from eights.arena.uploads.javascript.modules import MAIN_FILE, OWN_FILES, Code, Compiler, Modules
from eights.arena.uploads.javascript.realm import Realm

_MAILBOX = """((host, importMain, now) => ({
  importMain: () => importMain().then(() => eights$main),
  clock: ((start) => () => now() - start)(now()),
  ring() {
    const { text, script, error } = JSON.parse(host(this.request));
    this.reply = error ? Object.assign(new Error(), error) : script ? (0, eval)(script) : text;
    return error !== undefined;
  },
}))(eights$host, eights$import, performance.now.bind(performance))"""
# All code is called <input>, so the first module can import itself by that name.
_SHOW_EXPORTS = '\n;import * as eights$all from "<input>"; globalThis.eights$main = eights$all;'
_NEVER_RUN = '\n;import "eights:nothing";'
_NO_IMPORTS = (
    ". On Windows, `eights` can't run an ES module that imports a file, though a server can. "
    "Bundle it with esbuild, use require, or try it as a program: eights check -- node bot.js"
)


class _Sources:
    """Checks source, and moves each file down to lines of its own, by which a stack can name it."""

    def __init__(self) -> None:
        self._starts: list[tuple[int, str]] = []
        self._lines = 0

    def __call__(self, source: str, name: str, module: bool) -> bytes:
        moved = "\n" * self._lines + source
        self._starts.append((self._lines, name))
        self._lines += source.count("\n") + 3
        scratch = _quickjs.Context()
        try:
            scratch.module(moved + _NEVER_RUN) if module else scratch.eval(moved)
        except _quickjs.JSException as error:
            if (thrown := self.thrown(error)).name == "SyntaxError":
                raise thrown from None
        return moved.encode()

    def thrown(self, error: Exception) -> Thrown:
        summary, at, stack = str(error).removesuffix("undefined\n").strip().partition("\n    at ")
        name, message = (
            found.groups("")
            if (found := re.fullmatch(r"(?s)(\w*Error)(?:: (.*))?", summary))
            else ("", summary)
        )
        advice = _NO_IMPORTS * message.startswith("could not load module")
        return Thrown(name, message + advice, re.sub(r"<input>:(\d+)", self._place, at + stack))

    def _place(self, found: re.Match[str]) -> str:
        line = int(found[1])
        start, name = max((each for each in self._starts if each[0] < line), default=(0, ""))
        return f"{name}:{line - start}"


class PlainRealm(Realm):
    def __init__(self, modules: Modules, surroundings: Surroundings) -> None:
        super().__init__(modules, surroundings)
        assert isinstance(modules.compiler, _Sources)
        self._sources = modules.compiler
        context = self._context = _quickjs.Context()
        context.add_callable("eights$host", self._host)
        context.add_callable("eights$import", self._import_main)
        self._receive = context.eval(modules.code(OWN_FILES[0]).compiled.decode())(context.eval(_MAILBOX))

    @staticmethod
    def compiler() -> Compiler:
        return _Sources()

    def send(self, message: str) -> str:
        try:
            reply = str(self._receive(message))
            while self._context.execute_pending_job():
                pass
        except _quickjs.JSException as error:
            raise self._sources.thrown(error) from None
        return reply

    def send_turn(self, turn: bytes) -> str | int:
        reply = self.send(turn.decode())
        return int(reply) if reply.isdecimal() else reply

    def close(self) -> None:
        del self._receive, self._context

    def _host(self, request: str) -> str:
        try:
            answer = self._answer(request)
        except Thrown as thrown:
            parts = {"name": thrown.name, "message": thrown.message, "stack": thrown.stack}
            return json.dumps({"error": {name: text for name, text in parts.items() if text}})
        if isinstance(answer, Code):
            return json.dumps({"script": answer.compiled.decode()})
        return json.dumps({} if answer is None else {"text": answer})

    def _import_main(self) -> Any:
        try:
            return self._context.module(self._modules.code(MAIN_FILE).compiled.decode() + _SHOW_EXPORTS)
        except _quickjs.JSException as error:
            return self._context.eval(f"Promise.reject({json.dumps(str(error))})")
