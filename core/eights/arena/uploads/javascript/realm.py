"""One game's JavaScript: an engine that runs prelude.js, and the answers to what that asks of us."""

from abc import ABC, abstractmethod

from eights.arena.uploads.guest.json_runtime import Surroundings, TurnText
from eights.arena.uploads.javascript.modules import Code, Compiler, Modules


class Realm(ABC):
    def __init__(self, modules: Modules, surroundings: Surroundings) -> None:
        self.stop: BaseException | None = None
        """What a callback raised, other than `Thrown`. It stops the code."""
        self.turns: list[TurnText] = []
        """Those that it has been sent in brief. A strategy may keep a view, and read its history later."""
        self._modules = modules
        self._surroundings = surroundings

    @staticmethod
    @abstractmethod
    def compiler() -> Compiler:
        """What the `Modules` of such realms must compile with."""

    @abstractmethod
    def send(self, message: str) -> str:
        """Gives the prelude's reply, once all promises have run their course. Raises `Thrown`."""

    @abstractmethod
    def send_turn(self, turn: bytes) -> str | int:
        """As `send`. A number is a place among the turn's legal moves."""

    @abstractmethod
    def close(self) -> None: ...

    def _answer(self, request: str) -> str | Code | None:
        """Code is a script, whose value is the answer. Raises `Thrown`, for the prelude to throw."""
        subject, _, text = request.partition(" ")
        if subject == "log":
            self._surroundings.log(text)
            self._surroundings.check_clock()
            return None
        if subject == "turn":
            return self.turns[int(text)].whole().decode()
        if subject == "resolve":
            importer, _, wanted = text.partition("\n")
            return self._modules.resolve(importer, wanted)
        if (data := self._modules.data(text)) is not None:
            return data
        code = self._modules.code(text)
        return None if code.is_module else code
