"""From a tournament's seed to each game's key. docs/rules.md gives the derivation; it never changes."""

import secrets
from collections.abc import Sequence
from hashlib import blake2b, sha256
from typing import Final, final

from eights.engine.stock import Dice, digits, pile_of

ANYONE: Final = "*"
"""Stands for a gauntlet's entrant, so that every entrant meets the same cards. No bot has this name."""

_DERIVATION: Final = b"eights-deals-1"


def new_seed() -> str:
    return secrets.token_hex(32)


def seed_sha256(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def label(name: str, version: int) -> str:
    return f"{name}@{version}"


@final
class Cards:
    """Some deals of one `Dealing`, which its `identity` names."""

    def __init__(self, identity: bytes, deals: range) -> None:
        self._identity = identity
        self._start: int = deals.start
        self._stop: int = deals.stop

    def overlap(self, other: "Cards") -> bool:
        return self._identity == other._identity and self._start < other._stop and other._start < self._stop


def any_overlap(some: Sequence[Cards], others: Sequence[Cards]) -> bool:
    return any(one.overlap(other) for one in some for other in others)


class Dealing:
    """One table's seatings and cards. Any order of `labels` gives the same games.

    With `duplicate`, all rotations of a deal get the same cards. Without it every game, and every
    attempt at a game, gets its own.
    """

    def __init__(self, seed: str, labels: Sequence[str], duplicate: bool = True, redeal: int = 0) -> None:
        self.duplicate = duplicate
        self._in_order = bytes(sorted(range(len(labels)), key=lambda place: labels[place]))
        root = blake2b(seed.encode(), person=_DERIVATION, digest_size=32).digest()
        table = f"table {redeal} {' '.join(sorted(labels))}"
        self._key = blake2b(table.encode(), key=root, digest_size=32).digest()
        self._seat_key = self._key + b"seat"

    @property
    def identity(self) -> bytes:
        """The same for two dealings if, and only if, they give the same cards. It is secret."""
        return self._key

    def seating(self, deal: int, rotation: int) -> tuple[int, ...]:
        """For each seat, its bot's place in `labels`."""
        dice = Dice(self._key + b"seating " + digits(deal))
        waiting = pile_of(self._in_order)
        drawn: list[int] = [dice.take(waiting) for _ in self._in_order]
        return tuple(drawn[rotation:] + drawn[:rotation] if rotation else drawn)

    def key(self, deal: int, rotation: int, attempt: int = 0) -> bytes:
        """The key from which a game's cut and cards follow."""
        key = self._key + b"cards " + digits(deal)
        return key if self.duplicate else key + b" " + digits(rotation) + b" " + digits(attempt)

    def seat_keys(self, deal: int, rotation: int, attempt: int) -> list[bytes]:
        """The keys from which each seat's own chance follows. They are secret: only hashes reach a bot."""
        attempt = 0 if self.duplicate else attempt
        stem = b" ".join([self._seat_key, digits(deal), digits(rotation), digits(attempt), b""])
        return [stem + digits(seat) for seat in range(len(self._in_order))]
