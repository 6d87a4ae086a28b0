"""`eights verify`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from eights import verification
from eights.cli.common import terminal
from eights.cli.common.exit_codes import exit_failed
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Client
from eights.client._wire import lines_of


@click.command()
@click.argument("tournament")
@click.option(
    "--games",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Check this file from `eights export TOURNAMENT games`, rather than downloading the games.",
)
@json_option
@with_client
def verify(client: Client, tournament: str, games: Path | None, as_json: bool) -> None:
    """Check a finished tournament from its public data.

    Checks the seed against its hash, derives every deal again, holds every move against the rules and
    recounts the standings. It needs no token. Exits with 1, naming the game, if anything differs.

    \b
    Example:
      eights verify TOURNAMENT --url https://eights.example.org
    """
    try:
        checked = _check(client, tournament, games)
    except verification.CannotVerify as reason:
        raise click.ClickException(f"Nothing was checked: {reason}.") from None
    except verification.VerificationError as mismatch:
        if as_json:
            terminal.say_json({"verified": False, "problem": str(mismatch)})
        else:
            terminal.say(f"Not verified: {mismatch}", "bold red")
        exit_failed()
    if as_json:
        terminal.say_json({"verified": True, **asdict(checked)})
    else:
        terminal.say(
            f"Verified: the seed, {terminal.count(checked.matches, 'match', 'matches')}, "
            f"{terminal.count(checked.games, 'game')}, {terminal.count(checked.rounds, 'round')}, "
            f"{terminal.count(checked.events, 'event')} and the standings.",
            "bold green",
        )


def _check(client: Client, id: str, games: Path | None) -> verification.Verified:
    tournament = client.tournament(id)
    verification.require_verifiable(tournament.json)
    matches, standings = list(client.matches(id)), client.standings(id)
    lines = _lines_in(games) if games else lines_of(client.download(id, "games"))
    with terminal.progress_bar() as progress:
        task = progress.add_task("", total=sum(match.games_done for match in matches))
        return verification.verify(
            tournament.json,
            [match.json for match in matches],
            _parsed(lines),
            standings.json,
            lambda: progress.advance(task),
        )


def _lines_in(path: Path) -> Iterator[bytes]:
    """Windows PowerShell's `>` saves UTF-16, and editors add byte-order marks and blank lines."""
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    with path.open(encoding=encoding, errors="replace") as text:
        yield from (line.encode() for line in text if line.strip())


def _parsed(lines: Iterable[bytes]) -> Iterator[Any]:
    for number, line in enumerate(lines, 1):
        try:
            game = json.loads(line)
        except (ValueError, RecursionError):
            game = None
        if not isinstance(game, dict):
            raise verification.VerificationError(f"line {number:,} of the games is not a JSON object")
        yield game
