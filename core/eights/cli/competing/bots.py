"""`eights bots` and `logs`."""

from itertools import islice

import click

from eights.cli.common import reports, terminal
from eights.cli.common.defaults import own_bot
from eights.cli.common.options import json_option, limit_option
from eights.cli.common.server import with_client
from eights.client import Bot, Client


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
        if bot.rejection:
            reports.point_to_log(client, f"{bot.name}@{bot.version}")


def _row(bot: Bot) -> tuple[object, ...]:
    status = terminal.plain(bot.status, reports.style_of(bot.status))
    kind = {None: bot.language or bot.kind, True: "connected", False: "not connected"}[bot.connected]
    return (bot.name, bot.version, kind, bot.owner, status, terminal.local_time(bot.submitted_at))


@click.command()
@click.argument("bot", required=False)
@click.option("--tournament", help="Only what it printed in the tournament with this id.")
@limit_option(5)
@json_option
@with_client
def logs(client: Client, bot: str | None, tournament: str | None, limit: int, as_json: bool) -> None:
    """Show what your bot printed, the newest last.

    BOT may be left out if you have only one.

    \b
    Examples:
      eights logs
      eights logs mine@2 --limit 1
    """
    bot = bot or own_bot(client)
    wanted = (entry for entry in client.logs(bot) if tournament in (None, entry.tournament))
    entries = list(islice(wanted, limit))[::-1]
    if as_json:
        terminal.say_json({"items": [entry.json for entry in entries]})
        return
    if not entries:
        terminal.note(
            f"{bot} has printed nothing. `eights faults {bot}` shows what went wrong, if anything.", ""
        )
    for entry in entries:
        where = f"tournament {entry.tournament}" if entry.tournament else "admission"
        terminal.say(f"Version {entry.version} in {where}, {terminal.local_time(entry.created_at)}", "bold")
        terminal.say(entry.text.rstrip("\n"))
