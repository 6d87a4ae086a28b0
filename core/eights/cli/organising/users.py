"""`eights user`."""

from typing import Any

import click

from eights.cli.common import terminal
from eights.cli.common.groups import changed_ids, confirm_or_stop, id_option, yes_option
from eights.cli.common.listing import show_record, show_records
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Client, Credentials

_email_option = click.option("--email", help="Where their sign-in links go.")


@click.group()
def user() -> None:
    """List, add, change and erase the server's users.

    For admins. Staff may erase, or give a token to, someone who has no rights outside their groups.

    \b
    Examples:
      eights user add "Second Organiser" --admin
      eights user change "Frist Student" --name "First Student"
      eights user erase "Former Student"
    """


@user.command("list")
@json_option
@with_client
def list_users(client: Client, as_json: bool) -> None:
    """List the users."""
    show_records(
        client.users(),
        {
            "Name": lambda each: each.name,
            "Email": lambda each: each.email,
            "Role": lambda each: each.role + ", disabled" * each.disabled,
            "Groups": lambda each: ", ".join(group.name for group in each.groups),
        },
        as_json,
        "No users.",
    )


@user.command()
@click.argument("name")
@_email_option
@click.option("--admin", is_flag=True, help="They may do anything on this server.")
@json_option
@with_client
def add(client: Client, name: str, email: str | None, admin: bool, as_json: bool) -> None:
    """Add a user who is in no group, and show their token."""
    _show_token(client.create_user(name, "admin" if admin else "player", email=email), as_json)


@user.command()
@click.argument("typed_user", metavar="USER")
@click.option("--name", help="A new name.")
@_email_option
@id_option
@click.option("--display-name", help="What other players see.")
@click.option("--role", type=click.Choice(["player", "admin"]))
@click.option("--disable/--enable", "disabled", default=None, help="A disabled user can't sign in.")
@click.option("--private/--public", default=None, help="Whether only their groups see them and their bots.")
@json_option
@with_client
def change(client: Client, typed_user: str, ids: dict[str, str], as_json: bool, **typed: Any) -> None:
    """Change a user. An empty --email, --display-name or --id takes it away."""
    changes: dict[str, Any] = {
        field: None if value == "" else value for field, value in typed.items() if value is not None
    }
    if ids:
        changes["ids"] = changed_ids(client.user(typed_user).ids, ids)
    if not changes:
        raise click.UsageError("Say what to change.")
    changed = client.change_user(typed_user, **changes)
    show_record(changed, as_json, f"Changed {changed.name}.")


@user.command()
@click.argument("name")
@json_option
@with_client
def token(client: Client, name: str, as_json: bool) -> None:
    """Replace a user's token. The old one stops working."""
    _show_token(client.renew_token(name), as_json)


@user.command()
@click.argument("name")
@yes_option
@with_client
def erase(client: Client, name: str, yes: bool) -> None:
    """Remove a user's name, email, ids, sources and logs. Others' results stand."""
    confirm_or_stop(f"erase {name} for good", yes)
    client.erase_user(name)
    terminal.note(f"Erased {name}.", "")


def _show_token(made: Credentials, as_json: bool) -> None:
    show_record(made, as_json, f"The token of {made.name}, shown only this once: {made.token}")
