"""The learning environments, against the first release's PettingZoo environment."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.baseline import baseline
from benchmarks.reporting import in_turns, report_ratio

_STEPPER = Path(__file__).with_name("environment_steps.py")


def _steps_per_second(python: str | Path, environment: str, seats: int) -> float:
    return float(subprocess.check_output([python, "-I", _STEPPER, environment, str(seats)]))


def run(repeats: int) -> None:
    first_release = baseline().python
    for seats in (2, 4):
        then, now, batched = in_turns(
            repeats,
            partial(_steps_per_second, first_release, "pettingzoo", seats),
            partial(_steps_per_second, sys.executable, "pettingzoo", seats),
            partial(_steps_per_second, sys.executable, "batched", seats),
        )
        report_ratio(f"PettingZoo / the first release's, {seats} seats", now, then, "steps per CPU s")
        report_ratio(
            f"Batched / the first release's PettingZoo, {seats} seats", batched, then, "steps per CPU s"
        )
