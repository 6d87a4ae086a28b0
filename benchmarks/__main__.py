"""`benchmarks/run`."""

import os
import platform
from collections.abc import Callable

import click

from benchmarks import classroom, engine, house_bots, http_bots, largest, uploads, workers
from eights.engine import round as round_module

NAMES = ("engine", "uploads", "http", "workers", "class", "largest", "house")


@click.command(context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--repeats", type=click.IntRange(1), default=5, help="Turns that each side takes.")
@click.option("--class-games", type=click.IntRange(2), default=100, help="Games a pair in the smaller class.")
def main(names: tuple[str, ...], repeats: int, class_games: int) -> None:
    """Run the named benchmarks, or all. A ratio is the median over the turns, with their range."""
    measures: dict[str, Callable[[], None]] = {
        "engine": lambda: engine.run(repeats),
        "uploads": lambda: uploads.run(repeats),
        "http": lambda: http_bots.run(repeats),
        "workers": lambda: workers.run(repeats),
        "class": lambda: classroom.run(repeats, class_games),
        "largest": lambda: largest.run(repeats),
        "house": house_bots.run,
    }
    build = "INTERPRETED" if round_module.__file__.endswith(".py") else "compiled"
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, engine {build}")
    for name in names or NAMES:
        measures[name]()


main(prog_name="benchmarks/run")
