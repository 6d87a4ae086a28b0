"""Turns what a user typed (a file, a house bot's name, a URL or a program) into a bot that plays here."""

import difflib
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import click

from eights.arena.endpoints import AddressGuard, AddressRefused, Endpoint, HttpBot, check_secret, parse_url
from eights.arena.match import HouseBot
from eights.arena.players import Bot
from eights.arena.uploads import (
    Bundle,
    BundleError,
    Language,
    LocalBot,
    Sandbox,
    SandboxUnavailable,
    UploadedBot,
    user_cache,
)
from eights.bots.house import HOUSE_BOTS
from eights.cli.common import terminal
from eights.cli.common.bot_files import names_an_upload
from eights.cli.common.options import is_url
from eights.cli.local.program import ProgramBot
from eights.cli.local.program_options import (
    Program,
    as_typed,
    main_file,
)
from eights.kinds import HOUSE, HTTP, UPLOADED, Kind

in_process_option = click.option(
    "--in-process",
    is_flag=True,
    help="Run files in this process, with no sandbox and no clock, so that breakpoint() and print() work.",
)

# The guard protects a server from its players. Here the user is calling their own URL from their own machine.
_ANYWHERE = AddressGuard(["0.0.0.0/0", "::/0"])
_PATIENCE_SECONDS = 1.0
_LOG_LINES = 20


class UnreadableBot(click.ClickException):
    """The file is one that a server would refuse without running it."""


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to make a copy of a bot in another process. `source` is a house bot's name, or an upload."""

    source: str | Bundle
    sandboxed: bool = False

    def make(self, sandbox: Sandbox) -> Bot:
        if isinstance(self.source, str):
            return HouseBot(self.source)
        if self.sandboxed:
            return UploadedBot(sandbox, self.source)
        return LocalBot(self.source, echo=True, compiled=user_cache())


@dataclass(frozen=True, slots=True)
class NamedBot:
    name: str
    bot: Bot
    kind: Kind
    recipe: Recipe | None = None
    """None if it must be asked from this process alone."""


class BotLoader(ExitStack):
    """Loads bots under distinct names, and on exit closes whatever they needed."""

    def __init__(self, *, in_process: bool = False, secret: str | None = None, batch_size: int = 32) -> None:
        super().__init__()
        self.may_stop_in_debugger = False
        self._in_process = in_process
        self._secret = secret
        self._batch_size = batch_size
        self._loaded: list[NamedBot] = []
        self._sandbox = self.enter_context(Sandbox(user_cache()))
        self._proved: dict[Language, bool] = {}

    def load_all(self, bots: Sequence[str | Program]) -> list[NamedBot]:
        """Different bots that would have one name, as old/bot.py and new/bot.py, are called as typed."""
        names = {typed: _short_name(typed) for typed in bots}
        shared = [name for name, number in Counter(names.values()).items() if number > 1]
        return [
            self.load(typed, as_typed(typed) if names[typed] in shared else names[typed]) for typed in bots
        ]

    def load(self, typed: str | Program, name: str | None = None) -> NamedBot:
        name = self._free_name(name or _short_name(typed))
        if not isinstance(typed, str):
            loaded = NamedBot(name, self.enter_context(closing(program_bot(typed, self._batch_size))), HTTP)
        elif typed.lower() in HOUSE_BOTS:
            loaded = NamedBot(name, HouseBot(typed.lower()), HOUSE, Recipe(typed.lower()))
        elif is_url(typed):
            loaded = NamedBot(
                name, self.enter_context(closing(url_bot(typed, self._secret, self._batch_size))), HTTP
            )
        elif Path(typed).exists():
            loaded = self._strategy(name, Path(typed))
        else:
            files = filter(names_an_upload, map(str, Path().glob("*.*")))
            close = difflib.get_close_matches(typed, [*HOUSE_BOTS, *files], n=1)
            hint = f"Did you mean {close[0]}?" if close else f"The house bots are {', '.join(HOUSE_BOTS)}."
            raise click.UsageError(f"{typed} is not a file, a URL or a house bot. {hint}")
        self._loaded.append(loaded)
        return loaded

    def show_logs(self, of_copies: Mapping[str, str] | None = None) -> None:
        """Pass on the start of what each sandboxed bot printed, or else what a copy of it did."""
        for named in self._loaded:
            log = named.bot.log if isinstance(named.bot, UploadedBot) else ""
            if lines := (log or (of_copies or {}).get(named.name, "")).splitlines():
                terminal.note(f"{named.name} printed:", "bold")
                terminal.note("\n".join(line[:500] for line in lines[:_LOG_LINES]), "")
                if len(lines) > _LOG_LINES:
                    terminal.note("... and more. --in-process shows all of it as it is printed.", "dim")

    def _free_name(self, name: str) -> str:
        taken = {named.name for named in self._loaded}
        names = (name if number == 1 else f"{name}-{number}" for number in range(1, len(taken) + 2))
        return next(name for name in names if name not in taken)

    def _strategy(self, name: str, path: Path) -> NamedBot:
        local = local_bot(path)
        sources = (content for file, content in local.bundle.files.items() if file.endswith(".py"))
        has_breakpoint = any(b"breakpoint(" in source or b"set_trace(" in source for source in sources)
        if not self._can_confine(local.bundle.language):
            self.may_stop_in_debugger |= has_breakpoint
            stays_here = self._in_process or has_breakpoint
            return NamedBot(name, local, UPLOADED, None if stays_here else Recipe(local.bundle))
        if has_breakpoint:
            terminal.note(f"{path} seems to have a breakpoint, which stops only with --in-process.")
        recipe = Recipe(local.bundle, sandboxed=True)
        return NamedBot(name, recipe.make(self._sandbox), UPLOADED, recipe)

    def _can_confine(self, language: Language) -> bool:
        if language not in self._proved:
            self._proved[language] = not self._in_process and self._prove(language)
        return self._proved[language]

    def _prove(self, language: Language) -> bool:
        try:
            self._sandbox.prove(language)
        except SandboxUnavailable as reason:
            terminal.note(
                f"There is no sandbox here ({reason}), so files run in this process, unconfined and "
                "without a clock. Run only code that you trust."
            )
            return False
        return True


def _short_name(typed: str | Program) -> str:
    if not isinstance(typed, str):
        return (main_file(typed) or Path(typed[0])).stem
    if typed.lower() in HOUSE_BOTS:
        return typed.lower()
    if not is_url(typed):
        return Path(typed).resolve().stem
    try:
        parts = parse_url(typed)
    except AddressRefused as refusal:
        raise click.UsageError(str(refusal)) from None
    return f"{parts.host}:{parts.port}"


def local_bot(path: Path) -> LocalBot:
    """A file, a zip or a folder, to run in this process."""
    try:
        return LocalBot(path, echo=True, compiled=user_cache())
    except BundleError as error:
        raise UnreadableBot(f"{path}: {error}") from None


def url_bot(url: str, secret: str | None, batch_size: int = 32) -> HttpBot:
    endpoint = Endpoint(url, checked_secret(secret), batch_size)
    return HttpBot(lambda: endpoint, _ANYWHERE, patience=_PATIENCE_SECONDS)


def program_bot(program: Program, batch_size: int = 32) -> ProgramBot:
    # Windows finds npm.cmd and its like only by their whole names.
    executable = shutil.which(program[0]) or program[0]
    try:
        return ProgramBot([executable, *program[1:]], batch_size)
    except OSError as error:
        hint = f" For the file in this folder, write ./{program[0]}." if _is_here(program[0]) else ""
        raise click.UsageError(f"{program[0]} can't be run: {error.strerror}.{hint}") from None


def _is_here(name: str) -> bool:
    return Path(name).name == name and Path(name).is_file()


def checked_secret(secret: str | None) -> str | None:
    if not secret:
        return None
    try:
        check_secret(secret)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--secret") from None
    return secret
