"""`eights team`."""

import click

from eights.cli.common import terminal
from eights.cli.common.groups import find_group, find_team, group_option
from eights.cli.common.listing import show_record, show_records
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Client, Team


@click.group()
def team() -> None:
    """Make, list, join and change a group's teams.

    A team shares one bot, one entry and one mark.

    \b
    Examples:
      eights team create "Wild Eights"
      eights team join CODE
      eights team create "Pair 7" "First Student" "Second Student" --group "Algorithms 2031"
    """


@team.command("list")
@group_option
@json_option
@with_client
def list_teams(client: Client, group: str | None, as_json: bool) -> None:
    """List the teams."""
    show_records(
        client.teams(find_group(client, group).id),
        {
            "Team": lambda each: each.name,
            "Members": lambda each: ", ".join(each.members),
            "Code": lambda each: each.code,
        },
        as_json,
        "No teams.",
    )


@team.command()
@click.argument("name")
@click.argument("members", nargs=-1)
@group_option
@json_option
@with_client
def create(client: Client, name: str, members: tuple[str, ...], group: str | None, as_json: bool) -> None:
    """Make a team. Staff name its MEMBERS; a student is its first."""
    made = client.create_team(find_group(client, group).id, name, members or None)
    _show(made, as_json)
    if not (members or as_json):
        terminal.say(f"The others join with: eights team join {made.code}")


@team.command()
@click.argument("code")
@group_option
@json_option
@with_client
def join(client: Client, code: str, group: str | None, as_json: bool) -> None:
    """Join a team by the code that its members have."""
    _show(client.join_team(find_group(client, group).id, code), as_json)


@team.command()
@group_option
@with_client
def leave(client: Client, group: str | None) -> None:
    """Leave your team. It keeps its bots and its entries."""
    found = find_group(client, group)
    client.leave_team(found.id)
    terminal.note(f"You are in no team of {found.name}.", "")


@team.command()
@click.argument("typed_team", metavar="TEAM")
@click.argument("members", nargs=-1)
@click.option("--name", help="A new name.")
@group_option
@json_option
@with_client
def change(
    client: Client,
    typed_team: str,
    members: tuple[str, ...],
    name: str | None,
    group: str | None,
    as_json: bool,
) -> None:
    """Rename a team, or replace its members with MEMBERS. For staff."""
    if not (name or members):
        raise click.UsageError("Say what to change.")
    found = find_group(client, group)
    team_id = find_team(client, found, typed_team).id
    _show(client.change_team(found.id, team_id, name=name, members=members or None), as_json)


@team.command()
@click.argument("typed_team", metavar="TEAM")
@group_option
@with_client
def delete(client: Client, typed_team: str, group: str | None) -> None:
    """Break a team up. Past marks stand. For staff."""
    found = find_group(client, group)
    gone = find_team(client, found, typed_team)
    client.delete_team(found.id, gone.id)
    terminal.note(f"{gone.name} is broken up.", "")


def _show(team: Team, as_json: bool) -> None:
    show_record(team, as_json, f"{team.name} has {', '.join(team.members)}.")
