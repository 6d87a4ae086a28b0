"""The entry point: finds the command, and turns a user's mistake into a message and an exit code."""

import difflib
import importlib
import io
import os
import sys
from collections.abc import Sequence

import click

from eights.cli import authoring, competing, organising
from eights.cli.common import terminal
from eights.cli.common.exit_codes import Exit
from eights.client import ClientError, Unreachable

_SECTIONS = (authoring, competing, organising)
# A command's module is imported only when it runs, so that `eights bots` doesn't wait for numpy.
_MODULES = {
    name: f"{section.__name__}.{module}" for section in _SECTIONS for name, module in section.COMMANDS.items()
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(_MODULES[cmd_name])
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and (close := difflib.get_close_matches(args[0], _MODULES, n=1)):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section in _SECTIONS:
            commands = [
                (name, command) for name in section.COMMANDS if (command := self.get_command(ctx, name))
            ]
            with formatter.section(section.TITLE):
                formatter.write_dl([(name, command.get_short_help_str(70)) for name, command in commands])


def _show_version(ctx: click.Context, option: click.Parameter, asked: bool) -> None:
    if not asked:
        return
    from importlib import metadata  # slow to import, and needed only here

    try:
        terminal.say(f"eights {metadata.version('eights-arena')}")
    except metadata.PackageNotFoundError:
        terminal.say("eights, run from its source without being installed")
    ctx.exit()


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.option(
    "--version", is_flag=True, expose_value=False, callback=_show_version, help="Show the version and exit."
)
def eights() -> None:
    """Write, try and enter Crazy Eights bots, and run tournaments among them.

    \b
    Examples:
      eights new
      eights play bot.py greedy
      eights login https://eights.example.org
      eights submit bot.py --tournament TOURNAMENT
      eights standings --watch

    Exit codes: 0 success, 1 failed or refused, 2 wrong usage, 3 no answer from the server.
    """


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and give its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return int(eights.main(arguments, prog_name="eights", standalone_mode=False) or Exit.OK)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return Exit.USAGE
    except click.UsageError as error:
        hint = f"\nTry `{error.ctx.command_path} --help`." if error.ctx else ""
        return _fail(error.format_message() + hint, Exit.USAGE)
    except click.ClickException as error:
        return _fail(error.format_message())
    except click.Abort:
        return Exit.INTERRUPTED
    except Unreachable as error:
        return _fail(f"{error}\nName the server with `eights login URL`, or --url.", Exit.UNREACHABLE)
    except ClientError as error:
        return _fail(error)
    except OSError as error:
        return _fail(f"{os.fsdecode(error.filename)}: {error.strerror}." if error.filename else error)


def _fail(message: object, code: Exit = Exit.FAILED) -> int:
    terminal.note(f"Error: {message}", "red")
    return code
