"""Saves one of a tournament's files where `--output` says."""

from pathlib import Path

import click

from eights.cli.common import terminal
from eights.cli.common.files import to_file, to_stdout
from eights.client import Client
from eights.client._api.downloads import Download

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="The file to write.  [default: standard output]",
)


def save_download(client: Client, tournament: str, what: Download, output: Path | None) -> None:
    chunks = client.download(tournament, what)
    if output is None or str(output) == "-":
        to_stdout(chunks)
    else:
        to_file(chunks, output)
        terminal.note(f"Wrote {output}.", "")
