"""Each game's own generators behind `random` and `numpy.random`.

The modules' functions are replaced by ones that follow `current`, so a change of game moves one pointer.
"""

import functools
import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from eights.arena.uploads.python.patches import Patch

if TYPE_CHECKING:
    from numpy.random import RandomState

_NUMPY_ALIASES = {"ranf": "random_sample", "sample": "random_sample"}
_seed_python = random.Random.seed


class Generators:
    """Seeding costs more than most moves do, so each generator waits until it is used."""

    def __init__(self, seed: bytes) -> None:
        self._seed = int.from_bytes(seed)

    @functools.cached_property
    def python(self) -> random.Random:
        return random.Random(self._seed)

    @functools.cached_property
    def seeds(self) -> random.Random:
        """For generators that the strategy makes without a seed."""
        return random.Random(self._seed + 1)

    @functools.cached_property
    def numpy(self) -> "RandomState":
        from numpy.random import PCG64, RandomState

        return RandomState(PCG64(self._seed))


current = Generators(b"")


@functools.cache
def patches() -> list[Patch]:
    import numpy.random

    legacy = numpy.random.RandomState
    numpy_methods = {name: name for name in numpy.random.__all__ if hasattr(legacy, name)} | _NUMPY_ALIASES
    del numpy_methods["seed"]
    python_methods = [name for name in random.__all__ if hasattr(random.Random, name) and name != "seed"]
    return [
        *(Patch(random, name, _on_python(getattr(random.Random, name))) for name in python_methods),
        Patch(random, "choice", _choice),
        Patch(random, "random", _random),
        *(Patch(numpy.random, name, _on_numpy(method)) for name, method in numpy_methods.items()),
        Patch(random, "seed", _on_python(_seed_from_game)),
        Patch(numpy.random, "seed", _seed_numpy),
        # Random() and default_rng() with no seed would ask the operating system for one.
        Patch(random.Random, "seed", _seed_from_game),
        Patch(numpy.random.bit_generator, "randbits", lambda bits: current.seeds.getrandbits(bits)),
    ]


def _on_python(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        return method(current.python, *args, **kwargs)

    return call


# The two that most strategies call on every move, spared the packing of arguments.
def _choice(seq: Sequence[Any]) -> Any:
    return current.python.choice(seq)


def _random() -> float:
    return current.python.random()


def _on_numpy(name: str) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        return getattr(current.numpy, name)(*args, **kwargs)

    return call


def _seed_from_game(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_python(self, current.seeds.getrandbits(128) if a is None else a, version)


def _seed_numpy(seed: Any = None) -> None:
    from numpy.random import RandomState

    current.numpy = RandomState(seed)
