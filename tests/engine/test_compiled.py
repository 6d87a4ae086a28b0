"""The compiled engine and the same source interpreted give the same games."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import eights
from eights.engine import round as round_module

PLAY = """
import hashlib
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Clock
from eights.engine import round
from eights.engine.deals import Dealing
from eights.engine.rulesets import RULESETS
from tests.support.random_rules import positions, random_game

def show(name, facts):
    print(name, hashlib.sha256(repr(facts).encode()).hexdigest())

def played(names, rules, deals):
    return play_deals([HouseBot(name) for name in names], Dealing("s", names), range(deals), rules, Clock())

print(round.__file__.endswith(".py"))
for name, ruleset in RULESETS.items():
    show(name, played(["random", "greedy", "counter"], ruleset.rules, 3))
show("montecarlo", played(["montecarlo", "greedy"], RULESETS["aces-unload"].rules, 1))
for seed in range(40):
    game = random_game(seed)
    show(seed, ([each.view()._packed for each in positions(game)], game.rounds()))
"""


def play_with(package_folder):
    paths = os.pathsep.join([str(package_folder), str(Path(__file__).parents[2])])
    done = subprocess.run(
        [sys.executable, "-c", PLAY], env=os.environ | {"PYTHONPATH": paths}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_the_compiled_and_the_interpreted_engine_give_the_same_games(tmp_path):
    if round_module.__file__.endswith(".py") and not os.environ.get("CI"):
        pytest.skip("the engine is not compiled here")
    package = Path(eights.__file__).parent
    shutil.copytree(package, tmp_path / "eights", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    compiled, interpreted = play_with(package.parent), play_with(tmp_path)
    assert (compiled[0], interpreted[0], len(compiled)) == ("False", "True", 53)
    assert compiled[1:] == interpreted[1:]
