"""`eights roster import`."""

import csv
import io
from collections import Counter
from pathlib import Path
from typing import Any, BinaryIO

import click

from eights.cli.common import terminal
from eights.cli.common.files import new_private_file, to_stdout
from eights.cli.common.groups import group_id
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.cli.common.spreadsheets import note_rows, reading_options
from eights.client import Client, Enrolment, RosterPreview


@click.group()
def roster() -> None:
    """Import a class list.

    \b
    Examples:
      eights roster import class.csv --group "Algorithms 2031" --dry-run
      eights roster import class.csv --output tokens.csv
    """


@roster.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--group", help="The name or id of the group that they join.")
@click.option("--dry-run", is_flag=True, help="Import nothing: show what would be done.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file for the tokens.  [default: standard output]",
)
@click.option("--renew-tokens", is_flag=True, help="Replace the tokens of players who are there already.")
@json_option
@with_client
@reading_options
def import_roster(
    client: Client,
    file: BinaryIO,
    group: str | None,
    dry_run: bool,
    output: Path | None,
    renew_tokens: bool,
    as_json: bool,
    reading: dict[str, Any],
) -> None:
    """Add everyone in FILE, and give a CSV of their tokens to hand out.

    FILE is CSV or .xlsx, as a course system exports it, or with a name column. Either everyone is added or
    nobody is, and importing again adds nobody twice. A group's members get in by `eights links`, so their
    tokens are shown only with --output, --json or --renew-tokens.

    \b
    Examples:
      eights roster import class.csv --group "Algorithms 2031" --heading team=Gruppen
      eights roster import class.csv --output tokens.csv
    """
    if as_json and output:
        raise click.UsageError("--json prints the tokens, so it doesn't go with --output.")
    content, options = (
        file.read(),
        {**reading, "group": group_id(client, group), "renew_tokens": renew_tokens},
    )
    if dry_run:
        _show_preview(client.preview_roster(content, **options), as_json)
        return
    if as_json:
        terminal.say_json({"items": [person.json for person in client.import_roster(content, **options)]})
        return
    by_links = bool(group) and not (output or renew_tokens)
    # The CSV of tokens has no place for the rows that are passed over, nor for a former name.
    preview = client.preview_roster(content, **options)
    note_rows(preview.skipped)
    for each in preview.items:
        if each.previous_name:
            terminal.note(f"Row {each.row} renames {each.previous_name} to {each.name}.")
    if output:
        # The file is made first: the tokens are shown only once, so they must have somewhere to go.
        with new_private_file(output) as tokens:
            tokens.write(table := client.import_roster_csv(content, **options))
    else:
        table = client.import_roster_csv(content, **options)
        to_stdout([] if by_links else [table])
    statuses = Counter(row["status"] for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    summary = ", ".join(f"{number} {status}" for status, number in statuses.items())
    terminal.note(f"Imported: {summary}.", "")
    if by_links:
        terminal.note("`eights links` lets in those who have not signed in.", "")
        return
    if output and statuses.keys() != {"existing"}:
        terminal.note(f"The tokens are in {output}.", "")
    if "existing" in statuses and not renew_tokens:
        terminal.note("Existing users keep their tokens, which can't be shown again: see --renew-tokens.", "")


def _show_preview(preview: RosterPreview, as_json: bool) -> None:
    if as_json:
        terminal.say_json(preview.json)
        return
    terminal.say(f"Columns: {', '.join(f'{kind}={heading}' for kind, heading in preview.columns.items())}")
    rows = [
        (
            each.row,
            each.name,
            each.email,
            " ".join((each.ids or {}).values()),
            each.role,
            each.team,
            _change(each),
        )
        for each in preview.items
    ]
    terminal.show(terminal.table(("Row", "Name", "Email", "Ids", "Role", "Team", "Change"), rows))
    note_rows(preview.skipped)
    if preview.missing:
        terminal.say(f"Not in the file, and left as they are: {', '.join(preview.missing)}")
    terminal.say(
        f"It would add {len(preview.added):,} and change {len(preview.changed):,}, and skip "
        f"{terminal.count(len(preview.skipped), 'row')}. Nothing was imported."
    )


def _change(person: Enrolment) -> str:
    words = {"joined": "add", "name": f"name (was {person.previous_name})"}
    changes = ", ".join(words.get(each, each) for each in person.changes)
    return "add" if person.status == "new" else changes or "none"
