"""`eights standings`."""

import click

from eights.cli.common.defaults import named_or_own_tournament
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.cli.common.thinking import thinking_option
from eights.cli.common.watching import show_standings, watch_option, watch_tournament
from eights.client import Client


@click.command()
@click.argument("tournament", required=False)
@watch_option
@thinking_option
@json_option
@with_client
def standings(
    client: Client, tournament: str | None, watch: bool, with_thinking: bool, as_json: bool
) -> None:
    """Show a tournament's standings.

    TOURNAMENT is its id; by default the newest that you scheduled or have a bot in. "Could be" is the range
    of ranks that the intervals allow, and "Points" the mean final total.

    \b
    Examples:
      eights standings
      eights standings TOURNAMENT --watch
    """
    found = named_or_own_tournament(client, tournament)
    show = watch_tournament if watch else show_standings
    show(client, found, as_json, with_thinking=with_thinking)
