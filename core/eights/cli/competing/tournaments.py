"""`eights tournaments`, `join` and `leave`."""

from itertools import islice

import click

from eights.cli.common import reports, terminal
from eights.cli.common.defaults import own_bot
from eights.cli.common.options import json_option, limit_option
from eights.cli.common.server import with_client
from eights.client import Client

_STATUSES = ("scheduled", "running", "finished", "cancelled", "failed")


@click.command()
@click.option("--status", type=click.Choice(_STATUSES), help="Only those with this status.")
@click.option("--bot", help="Only those that this bot is in.")
@click.option("--owner", help="Only those that this user scheduled.")
@limit_option(20)
@json_option
@with_client
def tournaments(
    client: Client, status: str | None, bot: str | None, owner: str | None, limit: int, as_json: bool
) -> None:
    """List the tournaments and their ids, newest first.

    \b
    Examples:
      eights tournaments --status scheduled
      eights tournaments --bot mine
    """
    found = list(islice(client.tournaments(status=status, bot=bot, owner=owner), limit))
    if as_json:
        terminal.say_json({"items": [tournament.json for tournament in found]})
    elif not found:
        terminal.say("No tournaments. `eights schedule` makes one.")
    else:
        rows = [
            (t.id, t.name, f"{t.format} ladder" if t.ladder else t.format, t.ruleset, reports.state_of(t))
            for t in found
        ]
        table = terminal.table(("Id", "Name", "Format", "Ruleset", "Status"), rows)
        table.columns[0].no_wrap = True
        terminal.show(table)


@click.command()
@click.argument("tournament")
@click.argument("bot", required=False)
@json_option
@with_client
def join(client: Client, tournament: str, bot: str | None, as_json: bool) -> None:
    """Enter your bot in an open tournament.

    BOT may be left out if you have only one. Its newest good version at the start plays, unless you name
    one. An admin can also add late work to a gauntlet that has started.

    \b
    Examples:
      eights join TOURNAMENT
      eights join TOURNAMENT mine@2
    """
    entrant = client.join(tournament, bot or own_bot(client))
    if as_json:
        terminal.say_json(entrant.json)
    elif "@" not in (bot or "") and client.tournament(tournament).ladder:
        terminal.say(f"{entrant.bot} is entered in {tournament}. Each new good version will play.")
    else:
        pinning = " Its newest good version at the start will play." if entrant.version is None else ""
        terminal.say(f"{entrant} is entered in {tournament}.{pinning}")


@click.command()
@click.argument("tournament")
@click.argument("bot")
@json_option
@with_client
def leave(client: Client, tournament: str, bot: str, as_json: bool) -> None:
    """Take your bot out of a tournament before it starts, or out of a ladder.

    \b
    Example:
      eights leave TOURNAMENT mine
    """
    client.leave(tournament, bot)
    if as_json:
        terminal.say_json(client.tournament(tournament).json)
    else:
        terminal.say(f"{bot} has left {tournament}.")
