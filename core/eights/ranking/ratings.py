"""Bradley-Terry ratings on the Elo scale, fitted to who finished ahead of whom."""

from math import log

import numpy as np

from eights.ranking.rates import Z95, Floats, Integers
from eights.ranking.scoreboard import Scoreboard
from eights.ranking.tallies import SHARES

CENTRE = 1500.0
"""The mean rating of a field; in a gauntlet, every baseline's rating."""
ELO_PER_LOGIT = 400 / log(10)

_PRIOR_PRECISION = (ELO_PER_LOGIT / 400) ** 2
"""A normal prior with a standard deviation of 400 Elo keeps an unbeaten bot's rating finite."""
_MAX_STEPS = 100


def rate(board: Scoreboard) -> tuple[Floats, Floats]:
    """Each entrant's rating, and the half-width of its 95% interval."""
    # Baselines stay at the centre, so that no gauntlet entrant's rating depends on another's games.
    free = np.flatnonzero(~board.is_baseline)
    strength, half_width = np.zeros((2, len(board.names)))
    if not len(free):
        return strength + CENTRE, half_width
    block = np.ix_(free, free)
    if board.is_baseline.any() and not board.head_to_head.deals[block].any():
        strength[free], half_width[free] = _against_baselines(board, free)
        return CENTRE + ELO_PER_LOGIT * strength, ELO_PER_LOGIT * half_width
    games = board.head_to_head.games.astype(np.float64)
    wins = board.head_to_head.shares / SHARES
    prior = _PRIOR_PRECISION * np.eye(len(free))

    for _ in range(_MAX_STEPS):
        chance = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        weights = games * chance * (1 - chance)
        information = _laplacian(weights)[block] + prior
        slope = (wins - games * chance).sum(axis=1)[free] - _PRIOR_PRECISION * strength[free]
        step = np.linalg.solve(information, slope)
        # Newton's method can overshoot far from the top, so a step is cut to one logit.
        strength[free] += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-7:
            break

    # The model takes every comparison to be independent. A deal's rotations are not, and nor are one game's
    # comparisons: among k equal seats a finishing place varies (k + 1) / 3 times as much as k - 1 tosses.
    noise = _laplacian(weights * board.head_to_head.design_effect)[block] * (board.seats + 1) / 3 + prior
    sensitivity = np.linalg.inv(information)
    if len(free) > 1 and not board.is_baseline.any():
        sensitivity -= sensitivity.mean(axis=0)  # only the distance from the field's mean is measured
    half_width[free] = Z95 * np.sqrt((sensitivity @ noise * sensitivity).sum(axis=1))
    return CENTRE + ELO_PER_LOGIT * strength, ELO_PER_LOGIT * half_width


def _against_baselines(board: Scoreboard, free: Integers) -> tuple[Floats, Floats]:
    """The same fit, in logits, for entrants who met only baselines: its matrices are diagonal."""
    met = board.head_to_head.at(np.ix_(free, np.flatnonzero(board.is_baseline)))
    games, wins = met.games.sum(axis=1), met.shares.sum(axis=1) / SHARES
    strength = np.zeros(len(free))
    for _ in range(_MAX_STEPS):
        chance = 1 / (1 + np.exp(-strength))
        weight = chance * (1 - chance)
        information = games * weight + _PRIOR_PRECISION
        step = (wins - games * chance - _PRIOR_PRECISION * strength) / information
        strength += np.clip(step, -1, 1)
        if np.abs(step).max() < 1e-7:
            break
    noise = weight * (met.games * met.design_effect).sum(axis=1) * (board.seats + 1) / 3 + _PRIOR_PRECISION
    return strength, Z95 * np.sqrt(noise) / information


def _laplacian(weights: Floats) -> Floats:
    laplacian: Floats = np.diag(weights.sum(axis=1)) - weights
    return laplacian
