"""`eights play` on every core against one, by the wall clock, its start included."""

import subprocess
import sys
from functools import partial
from time import perf_counter

from benchmarks.reporting import in_turns, report_ratio
from eights.local._pieces import usable_cores

GAMES = 6000


def _games_per_second(jobs: int) -> float:
    play = ["play", "examples/counting.py", "examples/simple.py", "--seed", "1"]
    started = perf_counter()
    subprocess.run(
        [sys.executable, "-m", "eights.cli", *play, "--games", str(GAMES), "--jobs", str(jobs)],
        check=True,
        capture_output=True,
    )
    return GAMES / (perf_counter() - started)


def run(repeats: int) -> None:
    cores = usable_cores()
    spread, single = in_turns(repeats, partial(_games_per_second, cores), partial(_games_per_second, 1))
    report_ratio(f"eights play, --jobs {cores} / --jobs 1", spread, single, "games per s")
