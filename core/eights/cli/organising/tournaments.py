"""`eights reschedule`, `start`, `cancel` and `delete`."""

from datetime import datetime

import click

from eights.cli.common import reports, terminal
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.cli.common.times import read_time
from eights.cli.common.watching import watch_option, watch_tournament
from eights.client import Client


@click.command()
@click.argument("tournament")
@click.argument("time", type=read_time, metavar="TIME")
@json_option
@with_client
def reschedule(client: Client, tournament: str, time: datetime, as_json: bool) -> None:
    """Move a tournament's deadline.

    TIME is on this machine's clock unless it has an offset; +2d is two days from now.

    \b
    Example:
      eights reschedule TOURNAMENT "2031-06-02 09:00"
    """
    reports.show_tournament(client.change(tournament, starts_at=time), as_json)


@click.command()
@click.argument("tournament")
@watch_option
@json_option
@with_client
def start(client: Client, tournament: str, watch: bool, as_json: bool) -> None:
    """Close a tournament's entries and start it now.

    \b
    Example:
      eights start TOURNAMENT --watch
    """
    started = client.start(tournament)
    if watch:
        watch_tournament(client, started, as_json)
    else:
        reports.show_tournament(started, as_json)


@click.command()
@click.argument("tournament")
@json_option
@with_client
def cancel(client: Client, tournament: str, as_json: bool) -> None:
    """Stop a tournament for good, keeping the games played.

    \b
    Example:
      eights cancel TOURNAMENT
    """
    reports.show_tournament(client.cancel(tournament), as_json)


@click.command()
@click.argument("tournament")
@click.option("-y", "--yes", is_flag=True, help="Don't ask first. It is needed in a script.")
@json_option
@with_client
def delete(client: Client, tournament: str, yes: bool, as_json: bool) -> None:
    """Remove a tournament and its games for good.

    For whoever scheduled it, and admins. It frees the space that the games took.

    \b
    Example:
      eights delete TOURNAMENT
    """
    found = client.tournament(tournament)
    described = f"{found.name} ({found.id}), with {terminal.count(found.progress.games_done, 'game')}"
    if not (yes or terminal.is_interactive()):
        raise click.UsageError(f"This would delete {described}. Add --yes.")
    if not (yes or terminal.confirm(f"Delete {described}, for good?")):
        raise click.ClickException("Nothing was deleted.")
    client.delete_tournament(found.id)
    if as_json:
        terminal.say_json({"deleted": found.id})
    else:
        terminal.say(f"Deleted {described}.")
