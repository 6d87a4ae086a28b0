"""Each game's own generators, and which game's are in use. A change of game moves one pointer."""

import _random
import random
from collections.abc import Callable
from typing import Any, Final, cast, final

_RANDOM: Final[Any] = random.Random
_seed_twister: Final = _random.Random.seed


def _seeded(seed: int) -> random.Random:
    """As `random.Random(seed)`, without its layers of Python."""
    made = _RANDOM.__new__(_RANDOM)
    _seed_twister(made, seed)
    made.gauss_next = None
    return cast(random.Random, made)


@final
class Generators:
    """Seeding costs more than most moves do, so each generator waits until it is used."""

    def __init__(self, seed: bytes) -> None:
        self._seed = int.from_bytes(seed)
        self._python: random.Random | None = None
        self._bits: Callable[[Any], int] | None = None
        self._seeds: random.Random | None = None
        self._numpy: Any = None

    def python(self) -> random.Random:
        if self._python is None:
            self._python = _seeded(self._seed)
        return self._python

    def seeds(self) -> random.Random:
        """For generators that the strategy makes without a seed."""
        if self._seeds is None:
            self._seeds = random.Random(self._seed + 1)
        return self._seeds

    def numpy(self) -> Any:
        if self._numpy is None:
            from numpy.random import PCG64, RandomState

            self._numpy = RandomState(PCG64(self._seed))
        return self._numpy

    def seed_numpy(self, seed: object) -> None:
        from numpy.random import RandomState

        given: Any = seed
        self._numpy = RandomState(given)

    def below(self, count: int) -> int:
        """What `python().randrange(count)` gives, without its layers of Python."""
        bits = self._bits
        if bits is None:
            bits = self._bits = self.python().getrandbits
        width: Any = count.bit_length()
        while (number := bits(width)) >= count:
            pass
        return number


@final
class _InUse:
    def __init__(self) -> None:
        self.generators = Generators(b"")


IN_USE: Final = _InUse()


# The two that most strategies call on every move.
def choice(seq: Any) -> Any:
    if type(seq) is list and len(seq) > 0:
        return seq[IN_USE.generators.below(len(seq))]
    return IN_USE.generators.python().choice(seq)


def fraction() -> float:
    return IN_USE.generators.python().random()
