"""`eights links`."""

import csv
import io
from collections import Counter
from pathlib import Path

import click

from eights.cli.common import terminal
from eights.cli.common.exit_codes import exit_failed
from eights.cli.common.files import new_private_file
from eights.cli.common.groups import find_group, group_option
from eights.cli.common.listing import show_records
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Client, SignInLink


@click.command()
@click.argument("names", nargs=-1)
@group_option
@click.option("--mail", is_flag=True, help="Have the server mail them, if it is set up to.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="A new CSV file for a mail merge."
)
@json_option
@with_client
def links(
    client: Client, names: tuple[str, ...], group: str | None, mail: bool, output: Path | None, as_json: bool
) -> None:
    """Make or mail one-time sign-in links.

    They are for NAMES, or else for the group's members who have not signed in. An admin may name any user.
    Exits with 1 if someone got none.

    \b
    Examples:
      eights links --group "Algorithms 2031" --mail
      eights links --output links.csv
      eights links "First Student"
    """
    if output and (mail or as_json):
        raise click.UsageError("--output goes with neither --mail nor --json.")
    any_user = names and group is None and client.me().role == "admin"
    group_id = None if any_user else find_group(client, group).id
    if output:
        with new_private_file(output) as file:
            file.write(table := client.sign_in_links_csv(names or None, group=group_id))
        made = [SignInLink.from_json(row) for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig")))]
    elif mail:
        made = _mail_all(client, names, group_id)
    else:
        made = client.sign_in_links(names or None, group=group_id)

    if as_json or not (mail or output):
        columns = {"Name": lambda each: each.name, "Link": lambda each: each.link}
        show_records(made, columns, as_json, "Everyone has signed in.")
    elif made:
        counts = Counter(each.status for each in made)
        terminal.say(f"Links: {', '.join(f'{number:,} {status}' for status, number in counts.items())}.")
    else:
        terminal.say("Nobody is waiting for a link. To send someone another, name them.")
    for each in made:
        if each.reason:
            terminal.note(f"{each.name}: {each.reason}")
    if any(each.status in ("refused", "waiting") for each in made):
        exit_failed()


def _mail_all(client: Client, names: tuple[str, ...], group_id: str | None) -> list[SignInLink]:
    """The server mails for some seconds at a time. It gives a reason for the wait if its mail has failed."""
    done: list[SignInLink] = []
    asked = list(names) or None
    while True:
        made = client.sign_in_links(asked, group=group_id, mail=True)
        asked = [each.name for each in made if each.status == "waiting" and not each.reason]
        if not asked:
            return done + made
        done += [each for each in made if each.status != "waiting"]
