"""`eights me` and `pin`."""

import click

from eights.cli.common import terminal
from eights.cli.common.defaults import own_entries
from eights.cli.common.listing import show_record
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Client


@click.command()
@click.option("--display-name", help="Choose the name that other players see.")
@json_option
@with_client
def me(client: Client, display_name: str | None, as_json: bool) -> None:
    """Show your account and groups, or choose your shown name.

    \b
    Example:
      eights me --display-name "Card Shark"
    """
    account = client.me() if display_name is None else client.choose_display_name(display_name)
    shown = account.display_name or account.name
    show_record(account, as_json, f"You are {account.name} ({account.role}). Other players see {shown}.")
    for group in () if as_json else account.groups:
        details = group.role, group.team and f"team {group.team}", "archived" * group.archived
        terminal.say(f"{group.name}: {', '.join(filter(None, details))}")


@click.command()
@click.argument("tournament")
@click.argument("version", type=click.IntRange(1), required=False)
@click.option("--undo", is_flag=True, help="Let the newest good version play again.")
@click.option("--name", help="The bot, if you have entered several.")
@json_option
@with_client
def pin(
    client: Client, tournament: str, version: int | None, undo: bool, name: str | None, as_json: bool
) -> None:
    """Fix which version of your entry plays, whatever you submit later.

    \b
    Examples:
      eights pin TOURNAMENT 3
      eights pin TOURNAMENT --undo
    """
    if undo == (version is not None):
        raise click.UsageError("Give a version's number, or --undo.")
    entered = [name] if name else own_entries(client, client.me(), client.tournament(tournament))
    if not entered:
        raise click.ClickException("You have no entry there. `eights submit --tournament` makes one.")
    if len(entered) > 1:
        raise click.UsageError(f"Give one of your entries with --name: {', '.join(entered)}.")
    entrant = client.join(tournament, entered[0] if undo else f"{entered[0]}@{version}")
    which = f"The newest good version of {entrant.bot}" if undo else f"{entrant.bot}@{version}"
    show_record(entrant, as_json, f"{which} will play in {tournament}.")
