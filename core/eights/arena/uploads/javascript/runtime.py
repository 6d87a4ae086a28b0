"""Runs one strategy's games side by side in the calling process: in a sandbox, or on its author's machine."""

import math
import struct
from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

from eights.arena.records import Cause
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failed, OutOfTime
from eights.arena.uploads.guest.json_runtime import LONGEST_TEXT, Surroundings, TurnText, start_of_time
from eights.arena.uploads.javascript import quickjs
from eights.arena.uploads.javascript.errors import Thrown, explain
from eights.arena.uploads.javascript.modules import MAIN_FILE, Modules
from eights.arena.uploads.javascript.native_realm import NativeRealm
from eights.arena.uploads.javascript.realm import Realm

# How the prelude's replies begin.
_DONE, _WAITING, _NOT_A_STRING, _NO_PLAY = "=", "~", "!", "?"

_Message = TypeVar("_Message", str, bytes)


def _sort_of_realm() -> type[Realm]:
    try:
        quickjs.load()
    except AttributeError:
        from eights.arena.uploads.javascript.plain_realm import PlainRealm

        return PlainRealm
    return NativeRealm


def _legal_move(turn: TurnText, place: int) -> str:
    """The place is out of range only if the strategy has replaced the methods of arrays."""
    moves = turn.legal_moves()
    return moves[place] if place < len(moves) else str(place)


class Runtime:
    """A `JsonRuntime`."""

    def __init__(self, bundle: Bundle, surroundings: Surroundings) -> None:
        self.quickest_load = math.inf
        self._surroundings = surroundings
        self._new_realm = _sort_of_realm()
        self._modules = Modules(bundle, self._new_realm.compiler(), surroundings.setting_up)
        self._realms: dict[int, Realm] = {}
        self._rules: dict[int, str] = {}
        """What each lane's game has been told."""

    def begin(self, lane: int, seed: bytes) -> None:
        started = perf_counter()
        self.end(lane)
        realm = self._realms[lane] = self._new_realm(self._modules, self._surroundings)
        self._ask(realm, realm.send, f"load {[start_of_time(seed) * 1000, *struct.unpack('<4i', seed)]}")
        self.quickest_load = min(self.quickest_load, perf_counter() - started)

    def move(self, lane: int, rules: str, turn: TurnText) -> str:
        realm = self._realms[lane]
        if self._rules.get(lane) != rules:
            self._ask(realm, realm.send, f"rules {rules}")
            self._rules[lane] = rules
        realm.turns.append(turn)
        answer = self._ask(realm, realm.send_turn, turn.brief())
        return answer if isinstance(answer, str) else _legal_move(turn, answer)

    def end(self, lane: int) -> None:
        self._rules.pop(lane, None)
        if realm := self._realms.pop(lane, None):
            realm.close()

    def _ask(self, realm: Realm, send: Callable[[_Message], str | int], message: _Message) -> str | int:
        try:
            reply = send(message)
            if reply == _WAITING:
                reply = realm.send("outcome ")
            if realm.stop:
                raise Thrown("", "")
        except Thrown as thrown:
            if realm.stop is None or isinstance(realm.stop, OutOfTime):
                raise explain(thrown, realm.stop, self._modules.names, self._surroundings.log) from None
            raise realm.stop from None
        if isinstance(reply, int):
            return reply
        if reply.startswith(_DONE):
            return reply[1:]
        raise self._failure(reply[:1], reply[1:][:LONGEST_TEXT])

    def _failure(self, sort: str, shown: str) -> Failed:
        if sort == _NOT_A_STRING:
            return Failed(Cause.BAD_REPLY, f"play returned {shown}, not one of view.legal_moves.", shown)
        if sort == _NO_PLAY:
            return Failed(
                Cause.EXCEPTION,
                f"{self._modules.names[MAIN_FILE]} has no function named play. "
                "Define `function play(view)` at the top level, returning one of view.legal_moves.",
            )
        return Failed(Cause.EXCEPTION, "It awaits a promise that nothing will ever settle.")
