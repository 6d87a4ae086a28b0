"""The engine with random house bots, against OpenSpiel's C++."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import process_time

import eights
from benchmarks.peers import openspiel_decisions_per_second
from benchmarks.reporting import in_turns, report_ratio
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Clock
from eights.engine.deals import Dealing
from eights.engine.stored import stored_rounds
from tests.support.openspiel import openspiel_rules

PIECE = 500


def decisions_per_second(seats: int, rounds: int) -> float:
    """Through the arena, so with the seating, the cut, the scores and the stored form of every game."""
    bots, rules = [HouseBot("random")] * seats, openspiel_rules(seats)
    dealing = Dealing("benchmark", [f"random@{seat}" for seat in range(seats)])
    decisions, spent = 0, 0.0
    for first in range(0, rounds // seats, PIECE // seats):
        started = process_time()
        games = play_deals(bots, dealing, range(first, first + PIECE // seats), rules, Clock())
        spent += process_time() - started
        # Under these rules each event is one decision.
        decisions += sum(len(played.events) for game in games for played in stored_rounds(game.replay, rules))
    return decisions / spent


def _interpreted(source: str, seats: int) -> float:
    code = f"from benchmarks.engine import decisions_per_second as rate; print(rate({seats}, 1000))"
    return float(
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": source})
    )


def run(repeats: int) -> None:
    with tempfile.TemporaryDirectory() as source:
        shutil.copytree(
            Path(eights.__file__).parent, Path(source, "eights"), ignore=shutil.ignore_patterns("*.so")
        )
        for seats in (2, 4):
            compiled, theirs, interpreted = in_turns(
                repeats,
                partial(decisions_per_second, seats, 20_000),
                partial(openspiel_decisions_per_second, seats, 10_000),
                partial(_interpreted, source, seats),
            )
            report_ratio(f"Engine / OpenSpiel, {seats} seats", compiled, theirs, "decisions per CPU s")
            report_ratio(
                f"Interpreted engine / OpenSpiel, {seats} seats", interpreted, theirs, "decisions per CPU s"
            )
