"""Prints an environment's steps per CPU second. It runs under the first release's Python too.

A step is one observation with its mask, and the first legal action. Deals and forced moves are timed and not
counted, and so are the moves of the batched environment's `greedy` opponents.
"""

import sys
from collections.abc import Iterator
from time import process_time

SECONDS = 1.5


def pettingzoo(seats: int) -> Iterator[int]:
    from eights.pettingzoo import env

    table = env(seats)
    table.reset(seed=1)
    while True:
        steps = 0
        for _ in table.agent_iter():
            observed, _, over, _, _ = table.last()
            table.step(None if over else observed["action_mask"].argmax())
            steps += not over
        table.reset()
        yield steps


def batched(seats: int) -> Iterator[int]:
    from eights.gymnasium import CrazyEightsVectorEnv

    batch = CrazyEightsVectorEnv(256, ["greedy"] * (seats - 1))
    observed, _ = batch.reset(seed=1)
    while True:
        observed, *_ = batch.step(observed["action_mask"].argmax(axis=1))
        yield batch.num_envs


def steps_per_second(stepping: Iterator[int]) -> float:
    next(stepping)  # Imports and setting up.
    steps, started = 0, process_time()
    while (spent := process_time() - started) < SECONDS:
        steps += next(stepping)
    return steps / spent


if __name__ == "__main__":
    _, environment, seats = sys.argv
    print(steps_per_second({"pettingzoo": pettingzoo, "batched": batched}[environment](int(seats))))
