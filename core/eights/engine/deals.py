"""From a tournament's seed to each game's key. docs/rules.md gives the derivation; it never changes."""

import secrets
from collections.abc import Sequence
from hashlib import blake2b, sha256
from typing import Final

from eights.engine.stock import Dice

ANYONE: Final = "*"
"""Stands for a gauntlet's entrant, so that every entrant meets the same cards. No bot has this name."""

_DERIVATION: Final = b"eights-deals-1"


def new_seed() -> str:
    return secrets.token_hex(32)


def seed_sha256(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def label(name: str, version: int) -> str:
    return f"{name}@{version}"


def _derive(key: bytes, purpose: str) -> bytes:
    return blake2b(purpose.encode(), key=key, digest_size=32).digest()


class Dealing:
    """One table's seatings and cards. Any order of `labels` gives the same games.

    With `duplicate`, all rotations of a deal get the same cards. Without it every game, and every
    attempt at a game, gets its own.
    """

    def __init__(self, seed: str, labels: Sequence[str], duplicate: bool = True, redeal: int = 0) -> None:
        self.duplicate = duplicate
        self._in_order = sorted(range(len(labels)), key=lambda place: labels[place])
        root = blake2b(seed.encode(), person=_DERIVATION, digest_size=32).digest()
        self._key = _derive(root, f"table {redeal} {' '.join(sorted(labels))}")

    def seating(self, deal: int, rotation: int) -> tuple[int, ...]:
        """For each seat, its bot's place in `labels`."""
        dice = Dice(_derive(self._key, f"seating {deal}"))
        waiting = self._in_order.copy()
        drawn = [dice.take(waiting) for _ in self._in_order]
        return tuple(drawn[rotation:] + drawn[:rotation])

    def key(self, deal: int, rotation: int, attempt: int = 0) -> bytes:
        """The key from which a game's cut and cards follow."""
        return _derive(self._key, f"cards {deal}" if self.duplicate else f"cards {deal} {rotation} {attempt}")

    def seat_key(self, deal: int, rotation: int, attempt: int, seat: int) -> bytes:
        """The only bytes that a bot's side of the table gets: its generators' seed and the game's id."""
        return _derive(self._key, f"seat {deal} {rotation} {0 if self.duplicate else attempt} {seat}")
