"""`eights connect`."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click

from eights.cli.common import terminal
from eights.cli.common.defaults import name_to_submit
from eights.cli.common.exit_codes import exit_failed
from eights.cli.common.options import is_url, json_option, secret_option, version_options
from eights.cli.common.server import with_client
from eights.cli.local.dialling.changes import Watcher
from eights.cli.local.dialling.polling import Poller
from eights.cli.local.dialling.responders import load_responder
from eights.cli.local.dialling.versions import Versions
from eights.cli.local.program_options import Program, TakesProgram, main_file, one_bot, program_option
from eights.client import ApiError, Bot, Client


@click.command(cls=TakesProgram)
@click.argument("bot", required=False)
@program_option
@version_options
@click.option("--batch-size", type=int, help="The most turns in one request.")
@click.option(
    "--watch",
    "watched",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="A further file or folder whose change makes a new version; may be repeated.",
)
@click.option("--no-watch", is_flag=True, help="Make no version when a file changes.")
@click.option("--new-version", is_flag=True, help="Start with a new version, even if no file has changed.")
@click.option("-y", "--yes", is_flag=True, help="Don't ask before taking the place of an upload or a URL.")
@secret_option
@json_option
@with_client
def connect(
    client: Client,
    bot: str | None,
    programs: list[Program],
    name: str | None,
    watched: tuple[Path, ...],
    no_watch: bool,
    new_version: bool,
    yes: bool,
    secret: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Play a bot on this machine for the server, until Ctrl-C.

    It dials in, so it needs no public address, and it reconnects by itself. BOT is a Python file or folder,
    which may import whatever is installed, or a URL; by default bot.py. A program's command goes after --.
    A change to its file makes a new version, and so does pressing Enter.

    \b
    Examples:
      eights connect bot.py --tournament TOURNAMENT
      eights connect http://127.0.0.1:8809/ --move-time-ms 5000
      eights connect --name speedy --watch src -- cargo run --release
    """
    typed = _locate(one_bot(bot, programs))
    name = name or name_to_submit(client, options["tournament"])
    last = _newest_version(client, name)
    if last and last.connected is None and not (yes or as_json) and terminal.is_interactive():
        _confirm_replacing(last)
    home = typed if isinstance(typed, Path) and typed.is_dir() else None
    watcher = Watcher([path.absolute() for path in (*_own_files(typed), *watched)], home)
    if no_watch:
        watcher.stop()
    with closing(
        Versions(client, name, partial(load_responder, typed, secret), watcher, options)
    ) as versions:
        current = last if last and not new_version and versions.resume(last) else versions.add()
        if as_json:
            terminal.say_json(current.json)
        else:
            renewing = " Enter makes a new version." if terminal.is_interactive() else ""
            terminal.say(
                f"{current.name}@{current.version} is connected to {client.url}.{renewing} Ctrl-C stops it."
            )
        Poller(client, versions, quietly=as_json).run()
    exit_failed()


def _newest_version(client: Client, name: str) -> Bot | None:
    try:
        return client.bot(name)
    except ApiError:
        return None  # It is new, or the submission will be refused with a better reason.


def _confirm_replacing(last: Bot) -> None:
    terminal.note(
        f"{last.name}@{last.version} plays without this machine. Its next version would take its place, and "
        "play only while this command runs. To keep them apart, give another --name."
    )
    if not terminal.confirm("Connect?"):
        raise click.ClickException("Nothing was changed.")


def _locate(bot: str | Program) -> Path | str | Program:
    """A file's whole path, since it will be run in its own folder."""
    if not isinstance(bot, str) or is_url(bot):
        return bot
    if not Path(bot).exists():
        raise click.UsageError(f"{bot} is not a file, a folder or a URL. A program's command goes after --.")
    return Path(bot).resolve()


def _own_files(bot: Path | str | Program) -> list[Path]:
    file = main_file(bot) if isinstance(bot, tuple) else bot
    return [file] if isinstance(file, Path) and not file.is_dir() else []
