"""`eights extension` and `release`."""

from collections.abc import Iterable
from datetime import datetime

import click

from eights.cli.common import terminal
from eights.cli.common.listing import show_records
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.cli.common.times import read_time
from eights.client import Client, Extension


@click.group()
def extension() -> None:
    """Give a student or a team a later deadline.

    Their entry plays by itself then. Until it has, no student sees a game of that gauntlet.

    \b
    Examples:
      eights extension grant TOURNAMENT "First Student" "2031-06-02 09:00"
      eights extension grant TOURNAMENT "Pair 7" +3d --team
    """


@extension.command()
@click.argument("tournament")
@click.argument("name")
@click.argument("time", type=read_time, metavar="TIME")
@click.option("--team", is_flag=True, help="NAME is a team's.")
@json_option
@with_client
def grant(client: Client, tournament: str, name: str, time: datetime, team: bool, as_json: bool) -> None:
    """Set the deadline of the student NAME, and of their team."""
    holder = {"team" if team else "student": name}
    _show(client.grant_extension(tournament, time, **holder), as_json)


@extension.command("list")
@click.argument("tournament")
@json_option
@with_client
def list_extensions(client: Client, tournament: str, as_json: bool) -> None:
    """List the extensions, or as a student your own."""
    _show(client.extensions(tournament), as_json)


@extension.command()
@click.argument("tournament")
@click.argument("student")
@json_option
@with_client
def withdraw(client: Client, tournament: str, student: str, as_json: bool) -> None:
    """Take back a student's extension, and their team's. It lists those that are left."""
    client.withdraw_extension(tournament, student)
    _show(client.extensions(tournament), as_json)


@click.command()
@click.argument("tournament")
@click.argument("student", required=False)
@click.option("--undo", is_flag=True, help="Hide them again.")
@json_option
@with_client
def release(client: Client, tournament: str, student: str | None, undo: bool, as_json: bool) -> None:
    """Let a student see their own games in a private tournament.

    It lists everyone whose games are released.

    \b
    Example:
      eights release TOURNAMENT "First Student"
    """
    if student:
        (client.withhold_games if undo else client.release_games)(tournament, student)
    elif undo:
        raise click.UsageError("Name the student.")
    names = client.releases(tournament)
    if as_json:
        terminal.say_json({"items": [{"student": name} for name in names]})
    else:
        terminal.say(f"Released to: {', '.join(names) or 'nobody'}.")


def _show(extensions: Iterable[Extension], as_json: bool) -> None:
    show_records(
        extensions,
        {
            "Student": lambda each: each.student,
            "Team": lambda each: each.team,
            "Deadline": lambda each: terminal.local_time(each.deadline) + " (passed)" * each.closed,
        },
        as_json,
        "No extensions.",
    )
