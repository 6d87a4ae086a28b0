"""`eights reschedule`, `change`, `start`, `end`, `cancel` and `delete`."""

from datetime import datetime
from typing import Any

import click

from eights.cli.common import reports, terminal
from eights.cli.common.groups import confirm_or_stop, group_id, yes_option
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.cli.common.settings import baseline_option, chosen_settings, setting_options, top_option
from eights.cli.common.times import read_time
from eights.cli.common.watching import show_or_watch, watch_option
from eights.client import Client
from eights.formats.terms import SETTINGS


@click.command()
@click.argument("tournament")
@click.argument("time", type=read_time, metavar="TIME")
@json_option
@with_client
def reschedule(client: Client, tournament: str, time: datetime, as_json: bool) -> None:
    """Move a tournament's deadline, which for a ladder is its end.

    TIME is on this machine's clock unless it has an offset; +2d is two days from now.

    \b
    Example:
      eights reschedule TOURNAMENT "2031-06-02 09:00"
    """
    if client.tournament(tournament).ladder:
        reports.show_tournament(client.change(tournament, ends_at=time), as_json)
    else:
        reports.show_tournament(client.change(tournament, starts_at=time), as_json)


@click.command()
@click.argument("tournament")
@baseline_option
@setting_options(SETTINGS)
@top_option
@json_option
@with_client
def change(client: Client, tournament: str, as_json: bool, **settings: Any) -> None:
    """Change a tournament's settings.

    What you leave out stays as it is. Once it has started, only a few can change, such as a ladder's end and
    cooldown.

    \b
    Examples:
      eights change TOURNAMENT --games 400 --ruleset pesten
      eights change TOURNAMENT --cooldown-seconds 60
    """
    if not (chosen := chosen_settings({**settings, "group": group_id(client, settings["group"])})):
        raise click.UsageError("Give a setting to change.")
    reports.show_tournament(client.change(tournament, **chosen), as_json)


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
    show_or_watch(client, client.start(tournament), watch, as_json)


@click.command()
@click.argument("tournament")
@watch_option
@json_option
@with_client
def end(client: Client, tournament: str, watch: bool, as_json: bool) -> None:
    """End a ladder now.

    Its versions are pinned as at a deadline, and it finishes once the rest is played.

    \b
    Example:
      eights end TOURNAMENT --watch
    """
    show_or_watch(client, client.end(tournament), watch, as_json)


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
@yes_option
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
    confirm_or_stop(f"delete {described}", yes)
    client.delete_tournament(found.id)
    if as_json:
        terminal.say_json({"deleted": found.id})
    else:
        terminal.say(f"Deleted {described}.")
