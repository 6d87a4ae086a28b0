"""`eights group`."""

from typing import Any

import click

from eights.cli.common.groups import find_group
from eights.cli.common.listing import show_record, show_records
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Client, Group

_team_size_option = click.option(
    "--team-size", type=click.IntRange(0), help="The most students in a team; 0 for no limit."
)
_forming_option = click.option(
    "--students-form-teams/--staff-form-teams", default=None, help="Who makes the teams. By default staff."
)


@click.group()
def group() -> None:
    """Make, list, change and join groups.

    A group is one run of a course. Its tournaments exist only for its members.

    \b
    Examples:
      eights group create "Algorithms 2031" --team-size 2
      eights group archive "Algorithms 2030"
    """


@group.command()
@click.argument("name")
@_team_size_option
@_forming_option
@json_option
@with_client
def create(client: Client, name: str, as_json: bool, **typed: Any) -> None:
    """Make a group. For admins."""
    made = client.create_group(name, **_changes(typed))
    show_record(made, as_json, f"Made {made.name} ({made.id}). Fill it with `eights roster import --group`.")


@group.command("list")
@json_option
@with_client
def list_groups(client: Client, as_json: bool) -> None:
    """List your groups, or as an admin all."""
    show_records(
        client.groups(),
        {
            "Id": lambda each: each.id,
            "Name": lambda each: each.name + " (archived)" * each.archived,
            "Students": lambda each: each.students,
            "Staff": lambda each: each.staff,
            "Teams": _team_rules,
        },
        as_json,
        "No groups.",
    )


@group.command()
@click.argument("typed_group", metavar="GROUP")
@click.option("--name", help="A new name.")
@_team_size_option
@_forming_option
@json_option
@with_client
def change(client: Client, typed_group: str, as_json: bool, **typed: Any) -> None:
    """Rename a group, or set how its teams are made."""
    if not (changes := _changes(typed)):
        raise click.UsageError("Say what to change.")
    changed = client.change_group(find_group(client, typed_group).id, **changes)
    show_record(changed, as_json, f"{changed.name} ({changed.id}) has teams {_team_rules(changed)}.")


@group.command()
@click.argument("typed_group", metavar="GROUP")
@click.option("--undo", is_flag=True, help="Bring it back.")
@json_option
@with_client
def archive(client: Client, typed_group: str, undo: bool, as_json: bool) -> None:
    """Close a group at the end of its term. It keeps its results."""
    changed = client.change_group(find_group(client, typed_group).id, archived=not undo)
    show_record(changed, as_json, f"{changed.name} is {'back' if undo else 'archived'}.")


@group.command()
@click.argument("code")
@json_option
@with_client
def join(client: Client, code: str, as_json: bool) -> None:
    """Join a group with an invite code, keeping your account."""
    account = client.join_group(code)
    present = ", ".join(each.name for each in account.groups if not each.archived)
    show_record(account, as_json, f"You are in {present}.")


def _changes(typed: dict[str, Any]) -> dict[str, Any]:
    changes = {name: value for name, value in typed.items() if value is not None}
    return changes | ({"team_size": None} if changes.get("team_size") == 0 else {})


def _team_rules(group: Group) -> str:
    size = f"of up to {group.team_size}" if group.team_size else "of any size"
    return f"{size}, made by {'students' if group.students_form_teams else 'staff'}"
