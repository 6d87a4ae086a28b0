"""`eights marking`, `gradebook`, `fill` and `sources`."""

import math
import sys
from pathlib import Path
from typing import Any, BinaryIO

import click

from eights.cli.common import terminal
from eights.cli.common.downloads import output_option, save_download
from eights.cli.common.files import replacing
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.cli.common.spreadsheets import note_rows, reading_options
from eights.client import Client


def _read_number(typed: str) -> float:
    number = float(typed)
    if not math.isfinite(number):
        raise ValueError(f"{typed} is not a number.")
    return int(number) if number.is_integer() else number


def _read_point(typed: str) -> list[float]:
    rate, _, score = typed.partition("=")
    try:
        share = round(_read_number(rate[:-1]) / 100, 12) if rate.endswith("%") else _read_number(rate)
        return [share, _read_number(score)]
    except ValueError:
        raise click.BadParameter("Write a win rate and its score as 40%=10, or as 0.4=10.") from None


@click.command()
@click.argument("tournament")
@click.argument("scale", nargs=-1, type=_read_point, metavar="[RATE=SCORE]...")
@click.option(
    "--missing",
    metavar="SCORE|empty",
    type=lambda typed: typed if typed == "empty" else _read_number(typed),
    help="For someone with nothing that played. At first it is 0.",
)
@json_option
@with_client
def marking(
    client: Client,
    tournament: str,
    scale: tuple[list[float], ...],
    missing: float | str | None,
    as_json: bool,
) -> None:
    """Set or show how a win rate becomes a score.

    The scale is straight between its points, and flat outside them. It can be changed after play.

    \b
    Example:
      eights marking TOURNAMENT 40%=10 60%=20 --missing 0
    """
    changes: dict[str, Any] = {"scale": sorted(scale)} if scale else {}
    if missing is not None:
        changes["missing"] = None if missing == "empty" else missing
    found = client.tournament(tournament).marking
    if changes:
        found = client.change(tournament, marking={**(found or {}), **changes}).marking
    if as_json:
        terminal.say_json({"marking": found})
    elif found is None:
        terminal.say("It has no scale. Give one, such as 40%=10 60%=20.")
    else:
        points = ", ".join(f"{100 * rate:g}% of the games scores {score:g}" for rate, score in found["scale"])
        nothing = "no score" if found["missing"] is None else f"{found['missing']:g}"
        terminal.say(f"Winning {points}. Someone with nothing that played gets {nothing}.")


@click.command()
@click.argument("tournament")
@output_option
@with_client
def gradebook(client: Client, tournament: str, output: Path | None) -> None:
    """Download the marks, as a CSV with a row for each student.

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
@click.argument("export", type=click.File("rb"))
@click.option("--column", required=True, help="The heading to fill, or the assignment's name in it.")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.",
)
@click.option("--decimal-mark", type=click.Choice([".", ","]), help="By default that of the file's numbers.")
@json_option
@with_client
@reading_options
def fill(
    client: Client,
    tournament: str,
    export: BinaryIO,
    column: str,
    output: Path,
    decimal_mark: Any,
    as_json: bool,
    reading: dict[str, Any],
) -> None:
    """Put the scores into a course system's own export.

    EXPORT is the gradebook as Canvas, Moodle or the like exports it. Only one column changes, and a row that
    is in doubt is reported and left as it was.

    \b
    Example:
      eights fill TOURNAMENT export.csv --column "Lab 3" -o filled.csv
    """
    filled = client.fill_gradebook(tournament, export.read(), column, decimal_mark=decimal_mark, **reading)
    with replacing(output) as file:
        file.write(filled.content)
    if as_json:
        terminal.say_json({name: value for name, value in filled.json.items() if name != "file"})
        return
    note_rows(filled.unmatched)
    if filled.missing:
        terminal.note(f"No row was found for: {', '.join(filled.missing)}")
    terminal.say(
        f"Wrote {output}, with {terminal.count(filled.filled, 'score')} under {filled.column} and "
        f"{terminal.count(len(filled.unmatched), 'row')} left unfilled."
    )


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
