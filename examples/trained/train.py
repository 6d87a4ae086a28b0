"""Trains bot.py against greedy by policy gradient, and writes weights.json: python train.py [UPDATES]"""

import json
import sys

import numpy as np
from bot import WEIGHTS, about_actions, features, network

from eights.gymnasium import CrazyEightsVectorEnv

GAMES, STEPS, HIDDEN, INPUTS = 1024, 32, 24, 13
LEARNING_RATE = 0.02
ONE_ROUND = {"target_score": 1}  # A round's points come sooner than a game's win, and say more.
ABOUT = about_actions()


def choose(observed, weights, chance):
    """Samples an action in each game. Also gives what `gradient` needs."""
    rows, actions = observed["action_mask"].view(bool).nonzero()
    inputs = features(observed["observation"], rows, actions, ABOUT)
    hidden, scores = network(inputs, weights)
    starts = np.searchsorted(rows, np.arange(GAMES))
    odds = np.exp(scores - np.maximum.reduceat(scores, starts)[rows])
    chances = odds / np.add.reduceat(odds, starts)[rows]
    noisy = scores + chance.gumbel(size=len(rows))
    picked = noisy == np.maximum.reduceat(noisy, starts)[rows]
    return actions[picked], (rows, inputs, hidden, picked - chances)


def gradient(steps, rewards, ends, weights):
    """Each choice is credited with the points of its round, unless that round is still being played."""
    total = {name: np.zeros_like(values) for name, values in weights.items()}
    outcome, mean = np.zeros(GAMES), rewards[ends].mean()
    for (rows, inputs, hidden, surprise), reward, ended in zip(
        steps[::-1], rewards[::-1], ends[::-1], strict=True
    ):
        outcome = np.where(ended, reward - mean, outcome)
        push = (surprise * outcome[rows]).astype(np.float32)
        total["direct"] += push @ inputs
        total["out"] += push @ hidden
        total["hidden"] += inputs.T @ (push[:, None] * weights["out"] * (1 - hidden**2))
    return total


def train(updates, seed=1):
    chance = np.random.default_rng(seed)
    shapes = {"hidden": (INPUTS, HIDDEN), "out": HIDDEN, "direct": INPUTS}
    weights = {name: chance.normal(0, 0.2, shape).astype(np.float32) for name, shape in shapes.items()}
    speed, scale = ({name: np.zeros_like(values) for name, values in weights.items()} for _ in range(2))
    env = CrazyEightsVectorEnv(GAMES, "greedy", ONE_ROUND)
    observed, _ = env.reset(seed=seed)
    for update in range(1, updates + 1):
        steps, rewards, ends = [], np.zeros((STEPS, GAMES)), np.zeros((STEPS, GAMES), bool)
        for step in range(STEPS):
            actions, made = choose(observed, weights, chance)
            observed, _, ends[step], _, infos = env.step(actions)
            ours, theirs = (
                np.array([last["observation"][165:167] for last in infos["final_obs"][ends[step]]])
                .reshape(-1, 2)
                .T
            )
            rewards[step, ends[step]] = theirs - ours
            steps.append(made)
        for name, slope in gradient(steps, rewards, ends, weights).items():  # Adam, slowing to a stop
            speed[name] += 0.1 * (slope - speed[name])
            scale[name] += (slope**2 - scale[name]) / min(update, 100)
            weights[name] += (
                LEARNING_RATE * (1 - update / (updates + 1)) * speed[name] / (np.sqrt(scale[name]) + 1e-8)
            )
        if update % 20 == 0:
            print(f"update {update}: {rewards[ends].mean():+.2f} points a round against greedy", flush=True)
    return weights


if __name__ == "__main__":
    trained = train(int(sys.argv[1]) if sys.argv[1:] else 150)
    WEIGHTS.write_text(
        json.dumps({name: values.astype(float).round(3).tolist() for name, values in trained.items()}) + "\n"
    )
