"""How a program is named on the command line: after `--`, or with `--program`."""

import shlex
import shutil
from pathlib import Path

import click

from eights.bots.house import HOUSE_BOTS
from eights.cli.common.bot_files import default_bot, names_an_upload
from eights.cli.common.options import is_url

Program = tuple[str, ...]
"""An executable and its arguments."""


def _read_programs(ctx: click.Context, option: click.Parameter, typed: tuple[str, ...]) -> list[Program]:
    try:
        programs = [tuple(shlex.split(text)) for text in typed]
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None
    if not all(programs):
        raise click.BadParameter("Give the command that runs it, such as 'node bot.js'.")
    return programs


program_option = click.option(
    "--program",
    "programs",
    multiple=True,
    callback=_read_programs,
    metavar="COMMAND",
    help="A bot that is a program, as in 'node bot.js'. Or put its command last, after --.",
)


class TakesProgram(click.Command):
    """A command with `program_option`, for which `-- node bot.js` means `--program 'node bot.js'`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args[:-1]:
            at = args.index("--")
            if not _is_bot(args[at + 1]):
                args = [*args[:at], f"--program={shlex.join(args[at + 1 :])}"]
        return super().parse_args(ctx, args)


def _is_bot(word: str) -> bool:
    """Before a file, a URL or a house bot, `--` only ends the options, as in any command."""
    if word.lower() in HOUSE_BOTS or is_url(word):
        return True
    path = Path(word)
    if names_an_upload(word) and path.is_file():
        with path.open("rb") as file:  # On some file systems every file counts as executable.
            return file.read(2) != b"#!" or not shutil.which(word)
    return path.exists() and not shutil.which(word)


def one_bot(bot: str | None, programs: list[Program]) -> str | Program:
    """For a command that takes a single bot, by default the main file in this folder."""
    if len(programs) + (bot is not None) > 1:
        raise click.UsageError("Give one bot: a file, a URL or a program.")
    return programs[0] if programs else bot or default_bot()


def as_typed(bot: str | Program) -> str:
    return bot if isinstance(bot, str) else shlex.join(bot)


def main_file(program: Program) -> Path | None:
    """The first argument that is a file, as in `node bot.js`; else the executable, if a path names it."""
    files = (Path(word) for word in program[1:] if len(word) < 256 and Path(word).is_file())
    return next(files, Path(program[0]) if Path(program[0]).is_file() else None)
