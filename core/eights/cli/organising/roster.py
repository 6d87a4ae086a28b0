"""`eights roster import`."""

import csv
import io
from collections import Counter
from pathlib import Path
from typing import BinaryIO

import click

from eights.cli.common import terminal
from eights.cli.common.files import new_private_file, to_stdout
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Client


@click.group()
def roster() -> None:
    """Import a class list, and get a token for each person.

    \b
    Example:
      eights roster import class.csv --output tokens.csv
    """


@roster.command("import")
@click.argument("file", type=click.File("rb"))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file for the tokens.  [default: standard output]",
)
@click.option("--renew-tokens", is_flag=True, help="Replace the tokens of players who are there already.")
@json_option
@with_client
def import_roster(
    client: Client, file: BinaryIO, output: Path | None, renew_tokens: bool, as_json: bool
) -> None:
    """Add everyone in FILE, and give a CSV of their tokens to hand out.

    FILE is a spreadsheet saved as CSV or text, with a name column, or first name and last name; email and
    role are optional. Either everyone is added or nobody is, and importing again adds nobody twice.

    \b
    Example:
      eights roster import class.csv --output tokens.csv
    """
    if as_json and output:
        raise click.UsageError("--json prints the tokens, so it doesn't go with --output.")
    content = file.read()
    if as_json:
        people = client.import_roster(content, renew_tokens=renew_tokens)
        terminal.say_json({"items": [person.json for person in people]})
        return
    if output:
        # The file is made first: the tokens are shown only once, so they must have somewhere to go.
        with new_private_file(output) as tokens:
            tokens.write(table := client.import_roster_csv(content, renew_tokens=renew_tokens))
    else:
        to_stdout([table := client.import_roster_csv(content, renew_tokens=renew_tokens)])
    statuses = Counter(row["status"] for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    summary = ", ".join(f"{number} {status}" for status, number in statuses.items())
    terminal.note(f"Imported: {summary}.", "")
    if output and statuses.keys() != {"existing"}:
        terminal.note(f"The tokens are in {output}.", "")
    if "existing" in statuses and not renew_tokens:
        terminal.note("Existing users keep their tokens, which can't be shown again: see --renew-tokens.", "")
