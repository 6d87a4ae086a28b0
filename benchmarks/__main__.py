"""`benchmarks/run`."""

import os
import platform
from collections.abc import Callable

import click

from benchmarks import (
    admissions,
    classroom,
    course,
    database,
    dialling,
    engine,
    environments,
    fairness,
    growth,
    house_bots,
    http_bots,
    ladder,
    languages,
    largest,
    local,
    uploads,
    viewers,
    workers,
)
from eights.engine import round as round_module

NAMES = """
    engine environments uploads languages http dialling workers class admissions growth database largest
    ladder local fairness viewers course house
    """.split()  # noqa: SIM905


@click.command(context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--repeats", type=click.IntRange(1), default=5, help="Turns that each side takes.")
@click.option("--class-games", type=click.IntRange(2), default=100, help="Games a pair in the class.")
@click.option("--ladder-entrants", type=click.IntRange(2), default=60, help="Authors in the ladder.")
@click.option("--ladder-updates", type=click.IntRange(0), default=1000, help="Updates that age a ladder.")
def main(
    names: tuple[str, ...], repeats: int, class_games: int, ladder_entrants: int, ladder_updates: int
) -> None:
    """Run the named benchmarks, or all. A ratio is the median over the turns, with their range."""
    measures: dict[str, Callable[[], None]] = {
        "engine": lambda: engine.run(repeats),
        "environments": lambda: environments.run(repeats),
        "local": lambda: local.run(repeats),
        "uploads": lambda: uploads.run(repeats),
        "languages": lambda: languages.run(repeats),
        "http": lambda: http_bots.run(repeats),
        "dialling": lambda: dialling.run(repeats),
        "workers": lambda: workers.run(repeats),
        "class": lambda: classroom.run(repeats, class_games),
        "admissions": lambda: admissions.run(repeats),
        "growth": lambda: growth.run(repeats),
        "database": database.run,
        "largest": lambda: largest.run(repeats),
        "ladder": lambda: ladder.run(repeats, ladder_entrants, ladder_updates),
        "fairness": lambda: fairness.run(repeats),
        "viewers": viewers.run,
        "course": lambda: course.run(repeats),
        "house": house_bots.run,
    }
    build = "INTERPRETED" if round_module.__file__.endswith(".py") else "compiled"
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, engine {build}")
    for name in names or NAMES:
        measures[name]()


main(prog_name="benchmarks/run")
