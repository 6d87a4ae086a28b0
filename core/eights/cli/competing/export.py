"""`eights export`."""

from pathlib import Path

import click

from eights.cli.common.downloads import output_option, save_download
from eights.cli.common.server import with_client
from eights.client import Client
from eights.client._api.downloads import Download


@click.command()
@click.argument("tournament")
@click.argument("what", type=click.Choice(["standings", "rounds", "games"]), default="standings")
@output_option
@with_client
def export(client: Client, tournament: str, what: Download, output: Path | None) -> None:
    """Download standings, rounds or games.

    Standings and per-round tallies come as CSV, and games with their replays as JSON Lines.

    \b
    Examples:
      eights export TOURNAMENT -o standings.csv
      eights export TOURNAMENT games | gzip > games.jsonl.gz
    """
    save_download(client, tournament, what, output)
