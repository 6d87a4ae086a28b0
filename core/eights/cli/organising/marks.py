"""`eights gradebook` and `sources`."""

import sys
from pathlib import Path

import click

from eights.cli.common import terminal
from eights.cli.common.downloads import output_option, save_download
from eights.cli.common.server import with_client
from eights.client import Client


@click.command()
@click.argument("tournament")
@output_option
@with_client
def gradebook(client: Client, tournament: str, output: Path | None) -> None:
    """Download the marks, as a CSV with a row for each player.

    \b
    Example:
      eights gradebook TOURNAMENT -o marks.csv
    """
    status = client.tournament(tournament).status
    save_download(client, tournament, "gradebook", output)
    if status != "finished":
        terminal.note(f"The tournament is {status}, so these marks are not complete.")


@click.command()
@click.argument("tournament")
@output_option
@with_client
def sources(client: Client, tournament: str, output: Path | None) -> None:
    """Download a zip of the code that played.

    \b
    Example:
      eights sources TOURNAMENT -o sources.zip
    """
    if output is None and sys.stdout.isatty():
        raise click.UsageError("A zip can't be shown. Name a file for it with --output.")
    save_download(client, tournament, "sources", output)
