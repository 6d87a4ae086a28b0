"""`eights disqualify`, `reinstate` and `redeal`."""

import click

from eights.cli.common import reports
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.cli.common.watching import show_or_watch, watch_option
from eights.client import Client

_reason_option = click.option("--reason", required=True, help="Why. It is shown with the standings.")


@click.command()
@click.argument("tournament")
@click.argument("bot")
@_reason_option
@json_option
@with_client
def disqualify(client: Client, tournament: str, bot: str, reason: str, as_json: bool) -> None:
    """Stop counting an entrant's matches.

    They stop counting for its opponents too. No game is deleted.

    \b
    Example:
      eights disqualify TOURNAMENT copycat --reason "Copied from another entrant"
    """
    reports.show_tournament(client.disqualify(tournament, bot, reason), as_json, f"{bot} is disqualified.")


@click.command()
@click.argument("tournament")
@click.argument("bot")
@json_option
@with_client
def reinstate(client: Client, tournament: str, bot: str, as_json: bool) -> None:
    """Undo a disqualification.

    \b
    Example:
      eights reinstate TOURNAMENT copycat
    """
    client.reinstate(tournament, bot)
    reports.show_tournament(client.tournament(tournament), as_json, f"{bot} is reinstated.")


@click.command()
@click.argument("tournament")
@click.argument("bot")
@_reason_option
@watch_option
@json_option
@with_client
def redeal(client: Client, tournament: str, bot: str, reason: str, watch: bool, as_json: bool) -> None:
    """Have an entrant's matches played again on new deals.

    The same versions play. The old games stop counting, and are kept.

    \b
    Example:
      eights redeal TOURNAMENT remote --reason "The venue's network was down" --watch
    """
    reopened = client.redeal(tournament, bot, reason)
    show_or_watch(client, reopened, watch, as_json, f"{bot}'s matches will be played again.")
