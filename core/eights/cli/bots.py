"""`eights submit`, `bots` and `logs`."""

from itertools import islice
from pathlib import Path
from typing import Any

import click

from eights.cli import reports, terminal
from eights.cli.commands import exit_failed, is_url, json_option, secret_option, with_client
from eights.cli.own_bots import name_to_submit, own_bot
from eights.client import Bot, Client
from eights.client._client import ADMISSION_SECONDS


@click.command()
@click.argument("bot", default="bot.py")
@click.option("--name", help="The bot's name.  [default: your entry's in --tournament, else your own]")
@click.option("--tournament", help="The id of an open tournament to join.")
@click.option("--note", help="For yourself: what is new in this version.")
@click.option("--move-time-ms", type=int, help="For a slow bot, the time that it needs for a move.")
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
@json_option
@with_client
def submit(
    client: Client,
    bot: str,
    name: str | None,
    batch_size: int | None,
    max_concurrency: int | None,
    secret: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Send a bot, or its next version, to the server.

    BOT is a .py file, a .zip, a folder or a URL; by default bot.py. Exits with 1 if it is rejected, or still
    unchecked when the wait ends.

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
    name = name or name_to_submit(client, options["tournament"])
    if is_url(bot):
        endpoint: dict[str, Any] = {"batch_size": batch_size, "max_concurrency": max_concurrency}
        sent = client.submit_url(name, bot, secret=secret or None, **endpoint, **options)
    else:
        sent = client.submit_file(name, bot, **options)

    if as_json:
        terminal.say_json(sent.json)
    else:
        _show_submission(sent, options["tournament"], show_secret=not secret)
    if sent.status == "rejected" or (sent.status != "ready" and options["wait"]):
        exit_failed()


def _show_submission(bot: Bot, tournament: str | None, *, show_secret: bool) -> None:
    reports.show_admission(f"{bot.name}@{bot.version}", bot.status, bot.rejection, bot.warnings)
    if bot.secret and show_secret:
        terminal.say(f"Requests to it are signed with {bot.secret}")
    if bot.status == "checking":
        terminal.say(f"It was received. `eights bots {bot.name}` will show the verdict.")
    if tournament and bot.status == "rejected":
        terminal.say(f"This version can't play in {tournament}. An earlier good one will, if there is one.")
    elif tournament:
        terminal.say(f"{bot.name} is entered in {tournament}, where its newest good version will play.")


@click.command()
@click.argument("name", required=False)
@click.option("--mine", is_flag=True, help="Only your own.")
@json_option
@with_client
def bots(client: Client, name: str | None, mine: bool, as_json: bool) -> None:
    """List the server's bots, or show one's admission.

    \b
    Examples:
      eights bots --mine
      eights bots mine@2
    """
    found = [client.bot(name)] if name else list(client.bots(owner=client.me().name if mine else None))
    if as_json:
        terminal.say_json(found[0].json if name else {"items": [bot.json for bot in found]})
    elif not found:
        terminal.say("No bots yet. `eights new` writes one, and `eights submit` sends it.")
    else:
        headings = ("Bot", "Version", "Kind", "Owner", "Status", "Submitted")
        terminal.show(terminal.table(headings, map(_row, found), numbers=["Version"]))
    if name and not as_json:
        bot = found[0]
        reports.show_admission(f"{bot.name}@{bot.version}", bot.status, bot.rejection, bot.warnings)


def _row(bot: Bot) -> tuple[object, ...]:
    status = terminal.plain(bot.status, reports.style_of(bot.status))
    return (bot.name, bot.version, bot.kind, bot.owner, status, terminal.moment(bot.submitted_at))


@click.command()
@click.argument("bot", required=False)
@click.option(
    "--limit", type=click.IntRange(1, 10**6), default=5, show_default=True, help="How many entries."
)
@json_option
@with_client
def logs(client: Client, bot: str | None, limit: int, as_json: bool) -> None:
    """Show what your bot printed, the newest last.

    BOT may be left out if you have only one.

    \b
    Examples:
      eights logs
      eights logs mine@2 --limit 1
    """
    bot = bot or own_bot(client)
    entries = list(islice(client.logs(bot), limit))[::-1]
    if as_json:
        terminal.say_json({"items": [entry.json for entry in entries]})
        return
    if not entries:
        terminal.note(
            f"{bot} has printed nothing. `eights faults {bot}` shows what went wrong, if anything.", ""
        )
    for entry in entries:
        where = f"tournament {entry.tournament}" if entry.tournament else "admission"
        terminal.say(f"Version {entry.version} in {where}, {terminal.moment(entry.created_at)}", "bold")
        terminal.say(entry.text.rstrip("\n"))
