"""A small network that scores each legal move. train.py, beside it, makes its weights."""

import json
from pathlib import Path

import numpy as np

import eights
from eights.learning import ACTIONS, action_mask, encode

WEIGHTS = Path(__file__).parent / "weights.json"
RANKS, SUITS = "A23456789TJQK", "CDHS"


@eights.once
def about_actions():
    """For each action: whether it lays a card, that card's rank and points, and the suit that must follow."""
    classic = eights.Rules()
    lays = [move.card is not None and move.card != "XX" for move in ACTIONS]
    about = [
        (
            1,
            RANKS.index(move.card.rank),
            classic.points_of(move.card),
            SUITS.index(move.suit or move.card.suit),
        )
        if laid
        else (0, 0, 0, 0)
        for move, laid in zip(ACTIONS, lays, strict=True)
    ]
    return np.array(about).T


def features(observations, rows, actions, about):
    """A row for each of `actions`, which is made in the position `observations[rows]`."""
    lays, rank, points, suit = about[:, actions]
    hand, discards = (observations[:, at : at + 52].reshape(-1, 4, 13) for at in (0, 106))
    eight = RANKS.index("8")
    plain = np.arange(13) != eight
    held, unseen = hand * plain, (1 - hand - discards).clip(0) * plain
    by_suit, wild = held.sum(2), rank == eight
    seats = (observations.shape[1] - 167) // 2
    columns = [
        lays,
        wild,
        points * ~wild / 10,
        (by_suit[rows, suit] - ~wild) / 2,
        (held.sum(1)[rows, rank] - ~wild) / 2,
        unseen.sum(2)[rows, suit] / 6 - 1,
        unseen.sum(1)[rows, rank] / 2,
        observations[rows, 159 + suit],
        (by_suit > 0).sum(1)[rows] / 2 - 1,
        hand[:, :, eight].sum(1)[rows],
        np.log(observations[rows, 163]) - 1,
        np.log(observations[rows, 164 : 163 + seats].min(1)) - 1,
        np.ones(len(rows)),
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def network(inputs, weights):
    """The hidden layer, and a score for each row."""
    hidden = np.tanh(inputs @ weights["hidden"])
    return hidden, hidden @ weights["out"] + inputs @ weights["direct"]


@eights.once
def load_weights():
    return {name: np.array(values, np.float32) for name, values in json.loads(WEIGHTS.read_text()).items()}


def play(view):
    [actions] = action_mask(view).nonzero()
    inputs = features(encode(view)[None], np.zeros_like(actions), actions, about_actions())
    _, scores = network(inputs, load_weights())
    return ACTIONS[actions[scores.argmax()]]
