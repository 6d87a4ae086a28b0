"""Scores each move with weights from a data file. Zip this folder to submit it."""

import json
from pathlib import Path

import numpy as np
from features import NAMES, features

import eights


@eights.once
def weights():
    by_name = json.loads((Path(__file__).parent / "weights.json").read_text())
    return np.array([by_name[name] for name in NAMES])


def play(view):
    scores = np.array([features(view, move) for move in view.legal_moves]) @ weights()
    return view.legal_moves[scores.argmax()]
