"""`eights invite`."""

from datetime import datetime

import click

from eights.cli.common import terminal
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.cli.common.times import read_time
from eights.client import Client


@click.command()
@click.option("--max-uses", type=click.IntRange(1), help="How many people may sign up with it.")
@click.option("--expires-at", type=read_time, metavar="TIME", help='As in "2031-05-30 17:00", or +2d.')
@click.option("--note", help="For yourself: whom it is for.")
@json_option
@with_client
def invite(
    client: Client, max_uses: int | None, expires_at: datetime | None, note: str | None, as_json: bool
) -> None:
    """Make a code with which people sign themselves up.

    \b
    Example:
      eights invite --max-uses 40 --expires-at +2d
    """
    made = client.create_invite(max_uses=max_uses, expires_at=expires_at, note=note)
    if as_json:
        terminal.say_json(made.json)
        return
    until = f" until {terminal.local_time(made.expires_at)}" if made.expires_at else ""
    terminal.say(
        f"{terminal.count(made.max_uses, 'person', 'people')} can sign up{until}, on the pages or with:"
    )
    terminal.say(f"eights signup {client.url} {made.code} --name NAME", "bold")
