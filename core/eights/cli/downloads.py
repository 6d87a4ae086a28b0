"""`eights export`, `gradebook` and `sources`."""

import sys
from pathlib import Path

import click

from eights.cli import terminal
from eights.cli.commands import with_client
from eights.cli.files import to_file, to_stdout
from eights.client import Client
from eights.client._client import Download

_output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="The file to write.  [default: standard output]",
)


@click.command()
@click.argument("tournament")
@click.argument("what", type=click.Choice(["standings", "rounds", "games"]), default="standings")
@_output_option
@with_client
def export(client: Client, tournament: str, what: Download, output: Path | None) -> None:
    """Download standings, rounds or games.

    Standings and per-round tallies come as CSV, and games with their replays as JSON Lines.

    \b
    Examples:
      eights export TOURNAMENT -o standings.csv
      eights export TOURNAMENT games | gzip > games.jsonl.gz
    """
    _save(client, tournament, what, output)


@click.command()
@click.argument("tournament")
@_output_option
@with_client
def gradebook(client: Client, tournament: str, output: Path | None) -> None:
    """Download the marks, as a CSV with a row for each player.

    \b
    Example:
      eights gradebook TOURNAMENT -o marks.csv
    """
    status = client.tournament(tournament).status
    _save(client, tournament, "gradebook", output)
    if status != "finished":
        terminal.note(f"The tournament is {status}, so these marks are not complete.")


@click.command()
@click.argument("tournament")
@_output_option
@with_client
def sources(client: Client, tournament: str, output: Path | None) -> None:
    """Download a zip of the code that played.

    \b
    Example:
      eights sources TOURNAMENT -o sources.zip
    """
    if output is None and sys.stdout.isatty():
        raise click.UsageError("A zip can't be shown. Name a file for it with --output.")
    _save(client, tournament, "sources", output)


def _save(client: Client, tournament: str, what: Download, output: Path | None) -> None:
    chunks = client.download(tournament, what)
    if output is None or str(output) == "-":
        to_stdout(chunks)
    else:
        to_file(chunks, output)
        terminal.note(f"Wrote {output}.", "")
