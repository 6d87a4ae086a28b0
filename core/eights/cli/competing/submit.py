"""`eights submit`."""

import re
from pathlib import Path
from typing import Any

import click

from eights.cli.common import reports, terminal
from eights.cli.common.bot_files import default_bot
from eights.cli.common.defaults import name_to_submit
from eights.cli.common.exit_codes import exit_failed
from eights.cli.common.ladders import show_placing
from eights.cli.common.options import is_url, json_option, secret_option, version_options
from eights.cli.common.server import with_client
from eights.client import ApiError, Bot, Client
from eights.client._api.bots import ADMISSION_SECONDS, upload_name
from eights.kinds import UPLOADS

_PLACING_SECONDS = 15


@click.command()
@click.argument("bot", default=default_bot)
@version_options
@click.option(
    "--language",
    type=click.Choice(list(UPLOADS), case_sensitive=False),
    help="For a file or folder.  [default: told by its name and content]",
)
@click.option("--batch-size", type=int, help="For a URL, the most turns in one request.")
@click.option("--max-concurrency", type=int, help="For a URL, the most requests open at once.")
@secret_option
@click.option(
    "--wait",
    type=click.IntRange(0, 86_400),
    default=int(ADMISSION_SECONDS),
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for admission; 0 not to.",
)
@click.option("-y", "--yes", is_flag=True, help="Don't ask when the file's name is not the last one's.")
@json_option
@with_client
def submit(
    client: Client,
    bot: str,
    name: str | None,
    language: str | None,
    batch_size: int | None,
    max_concurrency: int | None,
    secret: str | None,
    yes: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Send a bot, or its next version, to the server.

    BOT is a .py, .js or .wasm file, a .zip, a folder or a URL; by default the bot.py, bot.js or bot.wasm in
    this folder. Exits with 1 if it is rejected, or still unchecked when the wait ends.

    \b
    Examples:
      eights submit bot.py --tournament TOURNAMENT
      eights submit experiment.py --name second-try
      eights submit https://bots.example.org/eights --name remote --batch-size 64
    """
    if not is_url(bot):
        if batch_size is not None or max_concurrency is not None:
            raise click.UsageError("--batch-size and --max-concurrency are for a URL, not for a file.")
        if not Path(bot).exists():
            raise click.UsageError(f"{bot} is not a file, a folder or a URL.")
    elif language:
        raise click.UsageError("--language is for a file or a folder, not for a URL.")
    name = name or name_to_submit(client, options["tournament"])
    if is_url(bot):
        endpoint: dict[str, Any] = {"batch_size": batch_size, "max_concurrency": max_concurrency}
        sent = client.submit_url(name, bot, secret=secret or None, **endpoint, **options)
    else:
        if not (yes or as_json) and terminal.is_interactive():
            _confirm_other_file(client, name, Path(bot))
        sent = client.submit_file(name, bot, language=language, **options)

    if as_json:
        terminal.say_json(sent.json)
    else:
        _show_submission(sent, options["tournament"], show_secret=not secret)
        if sent.rejection:
            reports.point_to_log(client, f"{sent.name}@{sent.version}")
        for entry in sent.plays_in if sent.status == "ready" and options["wait"] else ():
            if entry.pinned_version is None and client.tournament(entry.tournament).ladder:
                show_placing(client, entry.tournament, sent, min(options["wait"], _PLACING_SECONDS))
    if sent.status == "rejected" or (sent.status != "ready" and options["wait"]):
        exit_failed()


def _confirm_other_file(client: Client, name: str, path: Path) -> None:
    """An experiment that is sent under a bot's name plays in its place, wherever that is entered."""
    try:
        last = client.bot(name)
    except ApiError:
        return  # It is new, or the submission will be refused with a better reason.
    # The server writes _ for a character that it won't keep in a file's name.
    if not last.filename or re.fullmatch(re.escape(last.filename).replace("_", "."), upload_name(path)):
        return
    terminal.note(
        f"{last.name}@{last.version} came from {last.filename}. {path} would become {last.name}'s next "
        "version, and play in its place wherever it is entered. To keep them apart, give another --name."
    )
    if not terminal.confirm("Send it?"):
        raise click.ClickException("Nothing was sent.")


def _show_submission(bot: Bot, tournament: str | None, *, show_secret: bool) -> None:
    reports.show_admission(f"{bot.name}@{bot.version}", bot.status, bot.rejection, bot.warnings)
    if bot.secret and show_secret:
        terminal.say(f"Requests to it are signed with {bot.secret}")
    if bot.status == "checking":
        terminal.say(f"It was received. `eights bots {bot.name}` will show the verdict.")
    if tournament and bot.status == "rejected":
        terminal.say(f"This version can't play in {tournament}. An earlier good one will, if there is one.")
    elif "plays_in" in bot.json and bot.status != "rejected":
        _show_entries(bot)
    elif tournament:
        terminal.say(f"{bot.name} is entered in {tournament}, where its newest good version will play.")


def _show_entries(bot: Bot) -> None:
    proviso = ", if it is admitted" if bot.status == "checking" else ""
    for entry in bot.plays_in:
        where = f"{entry.name} ({entry.tournament})"
        if entry.pinned_version in (None, bot.version):
            terminal.say(f"This version will play in {where}{proviso}.")
        else:
            undo = f"`eights pin {entry.tournament} --undo` lets the newest play."
            terminal.say(
                f"In {where}, version {entry.pinned_version} is pinned and plays instead. {undo}", "yellow"
            )
    if not bot.plays_in:
        terminal.say("This version plays in no tournament: --tournament enters it in one that is open.")
