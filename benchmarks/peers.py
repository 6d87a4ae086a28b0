"""OpenSpiel and kaggle-environments, each doing the nearest thing to our work."""

import io
import random
from contextlib import redirect_stdout
from functools import cache
from time import process_time
from types import ModuleType
from typing import Any

import pyspiel

# kaggle-environments' cost for a call grows with the episode, so this is as long as one of our games,
# not its default of 1,000 steps.
KAGGLE_STEPS = 45


class _RandomPythonBot(pyspiel.Bot):
    def __init__(self) -> None:
        pyspiel.Bot.__init__(self)

    def restart_at(self, state: Any) -> None:
        """It remembers nothing."""

    def step(self, state: Any) -> int:
        return random.choice(state.legal_actions())


def openspiel_decisions_per_second(seats: int, rounds: int) -> float:
    """With its C++ random bots. Naming a suit counts as a decision for it, though not for us."""
    game = pyspiel.load_game("crazy_eights", {"players": seats})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(seats)]
    decisions, spent = 0, 0.0
    for first in range(0, rounds, 500):
        started = process_time()
        states = [game.new_initial_state() for _ in range(500)]
        for seed, state in enumerate(states, first):
            pyspiel.evaluate_bots(state, bots, seed)
        spent += process_time() - started
        decisions += sum(step.player >= 0 for state in states for step in state.full_history())
    return decisions / spent


def openspiel_rounds_per_second(rounds: int) -> float:
    """Two seats, with random Python bots in its own process."""
    game = pyspiel.load_game("crazy_eights", {"players": 2})
    bots = [_RandomPythonBot(), _RandomPythonBot()]
    started = process_time()
    for seed in range(rounds):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return rounds / (process_time() - started)


@cache
def _kaggle() -> ModuleType:
    with redirect_stdout(io.StringIO()):  # It lists the games that it could not load.
        import kaggle_environments
    return kaggle_environments


def _random_sign(observation: Any, configuration: Any) -> int:
    return random.randrange(3)


def kaggle_run(episodes: int, url: str | None = None) -> tuple[float, int]:
    """This process's CPU seconds for `rps`, without making it, and the calls made to each of two agents."""
    environment = _kaggle().make("rps", configuration={"episodeSteps": KAGGLE_STEPS + 1})
    started = process_time()
    for _ in range(episodes):
        environment.reset()
        steps = environment.run([url or _random_sign] * 2)
        if [agent.status for agent in steps[-1]] != ["DONE", "DONE"] or len(steps) != KAGGLE_STEPS + 1:
            raise RuntimeError(f"an episode of rps went wrong: {steps[-1]}")
    return process_time() - started, episodes * KAGGLE_STEPS
