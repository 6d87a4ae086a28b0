"""Views as arrays, and moves as numbers."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from eights.engine.cards import CARD_IDS, MOVE_IDS, MOVES, Move, parse_move
from eights.engine.game_state import GameState
from eights.engine.stock import Dice, Stock, pile_of
from eights.engine.view import View, visible_round
from eights.learning._observations import COUNTS, Observations

ACTIONS: Final[tuple[Move, ...]] = MOVES
"""The move that each action number stands for, the same under all rules."""

LARGEST: Final = 260_000
"""The greatest debt that any rules allow, which no other number in an observation reaches."""


def encode(view: View) -> NDArray[np.float32]:
    """The observation that the environments give in this position."""
    shown = visible_round(view, Stock(pile_of(b""), Dice(b"")))
    shown.buried = pile_of(bytes(CARD_IDS[card] for card in view.discard_pile[:-1]))
    observations = Observations()
    observations.add(shown, view.seat, view.hand_sizes, view.totals, view.stock_size)
    return _first(observations)


def action_mask(view: View) -> NDArray[np.int8]:
    """1 for each of ACTIONS that is legal."""
    return mask_of([MOVE_IDS[move] for move in view.legal_moves])


def action_of(move: str) -> int:
    """The move's place in ACTIONS. Raises ValueError for what is no move."""
    return parse_move(move)


def encode_state(state: GameState, seat: int) -> NDArray[np.float32]:
    """The same as `encode`, without building a view."""
    now, observations = state.round, Observations()
    observations.add(now, seat, [hand.size for hand in now.hands], state.totals, len(now.stock.cards))
    return _first(observations)


def mask_of(actions: list[int]) -> NDArray[np.int8]:
    mask = np.zeros(len(ACTIONS), np.int8)
    mask[actions] = 1
    return mask


def size_of_observation(seats: int) -> int:
    return COUNTS + 2 * seats + 4


def as_rows(observations: Observations) -> NDArray[np.float32]:
    counts = np.frombuffer(observations.counts.getvalue(), np.uint8).reshape(-1, COUNTS)
    numbers = np.fromiter(observations.numbers, np.int32).reshape(len(counts), -1)
    return np.concatenate([counts, numbers], axis=1, dtype=np.float32)


def _first(observations: Observations) -> NDArray[np.float32]:
    row = np.empty(COUNTS + len(observations.numbers), np.float32)
    row[:COUNTS] = np.frombuffer(observations.counts.getvalue(), np.uint8)
    row[COUNTS:] = observations.numbers
    return row
