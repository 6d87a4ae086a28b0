"""Bots on this machine, each under a name of its own."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from eights.arena.match import HouseBot
from eights.arena.players import Bot
from eights.arena.uploads import (
    Bundle,
    Language,
    LocalBot,
    Sandbox,
    SandboxUnavailable,
    UploadedBot,
    user_cache,
)
from eights.kinds import HOUSE, UPLOADED, Kind


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to make a copy of a bot in another process. `source` is a house bot's name, or an upload."""

    source: str | Bundle
    sandboxed: bool = False

    def make(self, sandbox: Sandbox) -> Bot:
        if isinstance(self.source, str):
            return HouseBot(self.source)
        return UploadedBot(sandbox, self.source) if self.sandboxed else read_bot(self.source)


@dataclass(frozen=True, slots=True)
class NamedBot:
    name: str
    bot: Bot
    kind: Kind
    recipe: Recipe | None = None
    """None if it must be asked from this process alone."""


def read_bot(source: Path | Bundle) -> LocalBot:
    """A file, a zip or a folder, to run in this process. Raises BundleError."""
    return LocalBot(source, echo=True, compiled=user_cache())


def has_breakpoint(bundle: Bundle) -> bool:
    sources = (content for file, content in bundle.files.items() if file.endswith(".py"))
    return any(b"breakpoint(" in source or b"set_trace(" in source for source in sources)


class Loader(ExitStack):
    """Closes on exit whatever its bots needed. A name that is taken gets a number.

    Files run in the sandbox unless `in_process`. Where there is none, `warn` is told so.
    """

    def __init__(self, warn: Callable[[str], None], *, in_process: bool = False) -> None:
        super().__init__()
        self.loaded: list[NamedBot] = []
        self._warn = warn
        self._in_process = in_process
        self._sandbox = self.enter_context(Sandbox(user_cache()))
        self._proved: dict[Language, bool] = {}

    def add(self, name: str, bot: Bot, kind: Kind, recipe: Recipe | None = None) -> NamedBot:
        taken = {named.name for named in self.loaded}
        names = (name if number == 1 else f"{name}-{number}" for number in range(1, len(taken) + 2))
        self.loaded.append(NamedBot(next(name for name in names if name not in taken), bot, kind, recipe))
        return self.loaded[-1]

    def add_house_bot(self, name: str, which: str) -> NamedBot:
        return self.add(name, HouseBot(which), HOUSE, Recipe(which))

    def add_file(self, name: str, local: LocalBot) -> NamedBot:
        if self._can_confine(local.bundle.language):
            recipe = Recipe(local.bundle, sandboxed=True)
            return self.add(name, recipe.make(self._sandbox), UPLOADED, recipe)
        stays_here = self._in_process or has_breakpoint(local.bundle)
        return self.add(name, local, UPLOADED, None if stays_here else Recipe(local.bundle))

    def _can_confine(self, language: Language) -> bool:
        if language not in self._proved:
            self._proved[language] = not self._in_process and self._prove(language)
        return self._proved[language]

    def _prove(self, language: Language) -> bool:
        try:
            self._sandbox.prove(language)
        except SandboxUnavailable as reason:
            self._warn(
                f"There is no sandbox here ({reason}), so files run in this process, unconfined and "
                "without a clock. Run only code that you trust."
            )
            return False
        return True
