"""Turns what a user typed (a file, a house bot's name, a URL or a program) into a bot that plays here."""

import difflib
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

import click

from eights.arena.endpoints import AddressGuard, AddressRefused, Endpoint, HttpBot, check_secret, parse_url
from eights.arena.records import Thinking
from eights.arena.uploads import (
    BundleError,
    LocalBot,
    UploadedBot,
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
from eights.client import ThinkingTime
from eights.kinds import HTTP
from eights.local._loading import Loader, NamedBot, has_breakpoint, read_bot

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


class BotLoader(Loader):
    def __init__(self, *, in_process: bool = False, secret: str | None = None, batch_size: int = 32) -> None:
        super().__init__(terminal.note, in_process=in_process)
        self._secret = secret
        self._batch_size = batch_size

    @property
    def may_stop_in_debugger(self) -> bool:
        return any(
            isinstance(named.bot, LocalBot) and has_breakpoint(named.bot.bundle) for named in self.loaded
        )

    def load_all(self, bots: Sequence[str | Program]) -> list[NamedBot]:
        """Different bots that would have one name, as old/bot.py and new/bot.py, are called as typed."""
        names = {typed: _short_name(typed) for typed in bots}
        shared = [name for name, number in Counter(names.values()).items() if number > 1]
        return [
            self.load(typed, as_typed(typed) if names[typed] in shared else names[typed]) for typed in bots
        ]

    def load(self, typed: str | Program, name: str | None = None) -> NamedBot:
        name = name or _short_name(typed)
        if not isinstance(typed, str):
            return self.add(name, self.enter_context(closing(program_bot(typed, self._batch_size))), HTTP)
        if typed.lower() in HOUSE_BOTS:
            return self.add_house_bot(name, typed.lower())
        if is_url(typed):
            endpoint = url_bot(typed, self._secret, self._batch_size)
            return self.add(name, self.enter_context(closing(endpoint)), HTTP)
        if Path(typed).exists():
            return self.add_file(name, local_bot(Path(typed)))
        files = filter(names_an_upload, map(str, Path().glob("*.*")))
        close = difflib.get_close_matches(typed, [*HOUSE_BOTS, *files], n=1)
        hint = f"Did you mean {close[0]}?" if close else f"The house bots are {', '.join(HOUSE_BOTS)}."
        raise click.UsageError(f"{typed} is not a file, a URL or a house bot. {hint}")

    def warn_of_breakpoints(self) -> None:
        for named in self.loaded:
            if isinstance(named.bot, UploadedBot) and has_breakpoint(named.bot.bundle):
                terminal.note(f"{named.name} seems to have a breakpoint, which stops only with --in-process.")

    def show_logs(self, of_copies: Mapping[str, str] | None = None) -> None:
        """Pass on the start of what each sandboxed bot printed, or else what a copy of it did."""
        for named in self.loaded:
            log = named.bot.log if isinstance(named.bot, UploadedBot) else ""
            if lines := (log or (of_copies or {}).get(named.name, "")).splitlines():
                terminal.note(f"{named.name} printed:", "bold")
                terminal.note("\n".join(line[:500] for line in lines[:_LOG_LINES]), "")
                if len(lines) > _LOG_LINES:
                    terminal.note("... and more. --in-process shows all of it as it is printed.", "dim")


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
        return read_bot(path)
    except BundleError as error:
        raise UnreadableBot(f"{path}: {error}") from None


def url_bot(url: str, secret: str | None, batch_size: int = 32) -> HttpBot:
    endpoint = Endpoint(url, checked_secret(secret), batch_size)
    return HttpBot(lambda: endpoint, _ANYWHERE, patience=_PATIENCE_SECONDS)


def program_bot(program: Program, batch_size: int = 32, *, gives_up: bool = True) -> ProgramBot:
    # Windows finds npm.cmd and its like only by their whole names.
    executable = shutil.which(program[0]) or program[0]
    try:
        return ProgramBot([executable, *program[1:]], batch_size, gives_up=gives_up)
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


def thinking_times(thinking: Mapping[str, Thinking]) -> list[ThinkingTime]:
    """Of those that were measured, by their names."""
    measured = ({"bot": name, **each.to_json()} for name, each in thinking.items() if each.moves)
    return [ThinkingTime.from_json(document) for document in measured]
