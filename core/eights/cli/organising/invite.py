"""`eights invite` and `invites`."""

from datetime import datetime

import click

from eights.cli.common import terminal
from eights.cli.common.groups import group_id
from eights.cli.common.listing import show_records
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.cli.common.times import read_time
from eights.client import Client


@click.command()
@click.option("--max-uses", type=click.IntRange(1), help="How many people may sign up with it.")
@click.option("--expires-at", type=read_time, metavar="TIME", help='As in "2031-05-30 17:00", or +2d.')
@click.option("--note", help="For yourself: whom it is for.")
@click.option("--group", help="The name or id of a group that they join as students.")
@json_option
@with_client
def invite(
    client: Client,
    max_uses: int | None,
    expires_at: datetime | None,
    note: str | None,
    group: str | None,
    as_json: bool,
) -> None:
    """Make a code with which people sign themselves up.

    \b
    Example:
      eights invite --max-uses 40 --expires-at +2d
    """
    made = client.create_invite(
        max_uses=max_uses, expires_at=expires_at, note=note, group=group_id(client, group)
    )
    if as_json:
        terminal.say_json(made.json)
        return
    until = f" until {terminal.local_time(made.expires_at)}" if made.expires_at else ""
    terminal.say(
        f"{terminal.count(made.max_uses, 'person', 'people')} can sign up{until}, on the pages or with:"
    )
    terminal.say(f"eights signup {client.url} {made.code} --name NAME", "bold")
    if group:
        terminal.say(f"Those who have an account join with: eights group join {made.code}")


@click.command()
@click.option("--group", help="The name or id of a group. Its staff must give it.")
@click.option("--withdraw", metavar="ID", help="First make this one's code stop working.")
@json_option
@with_client
def invites(client: Client, group: str | None, withdraw: str | None, as_json: bool) -> None:
    """List the invites, or withdraw one.

    \b
    Example:
      eights invites --group "Algorithms 2031" --withdraw 3
    """
    listed = group_id(client, group)
    if withdraw:
        client.withdraw_invite(withdraw)
    show_records(
        client.invites(group=listed),
        {
            "Id": lambda each: each.id,
            "Note": lambda each: each.note,
            "Used": lambda each: f"{each.uses:,} of {each.max_uses:,}",
            "Until": lambda each: each.expires_at and terminal.local_time(each.expires_at),
        },
        as_json,
        "No invites.",
    )
