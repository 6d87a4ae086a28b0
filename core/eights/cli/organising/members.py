"""`eights member`."""

from typing import Any

import click

from eights.cli.common import terminal
from eights.cli.common.groups import changed_ids, find_group, group_option, id_option, ids_in_words
from eights.cli.common.listing import show_record, show_records
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Client, Enrolment, Member

_email_option = click.option("--email", help="Where their sign-in links go.")
_role_option = click.option("--role", type=click.Choice(["student", "staff"]), help="Staff run the group.")
_team_option = click.option("--team", help="A team's name. A new name makes a new team.")


@click.group()
def member() -> None:
    """List, add, change and drop a group's members.

    \b
    Examples:
      eights member list --group "Algorithms 2031"
      eights member add "Course Assistant" --email assistant@example.edu --role staff
      eights member change "Frist Student" --name "First Student"
    """


@member.command("list")
@group_option
@json_option
@with_client
def list_members(client: Client, group: str | None, as_json: bool) -> None:
    """List the members, and who has signed in."""
    show_records(
        client.members(find_group(client, group).id),
        {
            "Name": lambda each: each.name,
            "Email": lambda each: each.email,
            "Role": lambda each: each.role,
            "Team": lambda each: each.team,
            "Ids": lambda each: ids_in_words(each.ids),
            "Shown as": lambda each: each.display_name,
            "Signed in": lambda each: "yes" if each.signed_in else "no",
        },
        as_json,
        "No members. `eights roster import --group` adds a class.",
    )


@member.command()
@click.argument("name")
@group_option
@_email_option
@id_option
@_role_option
@_team_option
@json_option
@with_client
def add(client: Client, name: str, group: str | None, as_json: bool, **typed: Any) -> None:
    """Add one person. Someone who has an account is found by id or email."""
    found = find_group(client, group)
    added = client.add_member(found.id, name, **{field: value for field, value in typed.items() if value})
    show_record(added, as_json, f"{_in_words(added)} is in {found.name}.")
    if added.token and not as_json:
        terminal.say(f"`eights links` gives them a sign-in link. Or hand them this token: {added.token}")


@member.command()
@click.argument("typed_member", metavar="MEMBER")
@group_option
@click.option("--name", help="A new name.")
@_email_option
@id_option
@_role_option
@_team_option
@click.option("--past-marks", is_flag=True, default=None, help="Give them their team's earlier marks too.")
@json_option
@with_client
def change(
    client: Client, typed_member: str, group: str | None, ids: dict[str, str], as_json: bool, **typed: Any
) -> None:
    """Change a member. An empty --email, --team or --id takes it away."""
    found = find_group(client, group)
    changes: dict[str, Any] = {field: value or None for field, value in typed.items() if value is not None}
    if ids:
        changes["ids"] = changed_ids(client.member(found.id, typed_member).ids, ids)
    if not changes:
        raise click.UsageError("Say what to change.")
    changed = client.change_member(found.id, typed_member, **changes)
    show_record(changed, as_json, f"Now {_in_words(changed)}.")


@member.command()
@click.argument("name")
@group_option
@json_option
@with_client
def drop(client: Client, name: str, group: str | None, as_json: bool) -> None:
    """Take someone out of the group. Their account and results stay."""
    found = find_group(client, group)
    client.drop_member(found.id, name)
    if as_json:
        terminal.say_json({"dropped": name})
    else:
        terminal.say(f"{name} is no longer in {found.name}.")


def _in_words(person: Member | Enrolment) -> str:
    details = person.role, person.email, ids_in_words(person.ids), person.team and f"team {person.team}"
    return f"{person.name} ({', '.join(filter(None, details))})"
