"""Puts each game's own generators behind `random` and `numpy.random`."""

import functools
import random
from collections.abc import Callable
from typing import Any

from eights.arena.uploads.python.chance import IN_USE, choice, fraction
from eights.arena.uploads.python.patches import Patch

_NUMPY_ALIASES = {"ranf": "random_sample", "sample": "random_sample"}
_seed_python = random.Random.seed


@functools.cache
def patches() -> list[Patch]:
    import numpy.random

    legacy = numpy.random.RandomState
    numpy_methods = {name: name for name in numpy.random.__all__ if hasattr(legacy, name)} | _NUMPY_ALIASES
    del numpy_methods["seed"]
    python_methods = [name for name in random.__all__ if hasattr(random.Random, name) and name != "seed"]
    return [
        *(Patch(random, name, _on_python(getattr(random.Random, name))) for name in python_methods),
        Patch(random, "choice", choice),
        Patch(random, "random", fraction),
        *(Patch(numpy.random, name, _on_numpy(method)) for name, method in numpy_methods.items()),
        Patch(random, "seed", _on_python(_seed_from_game)),
        Patch(numpy.random, "seed", _seed_numpy),
        # Random() and default_rng() with no seed would ask the operating system for one.
        Patch(random.Random, "seed", _seed_from_game),
        Patch(
            numpy.random.bit_generator, "randbits", lambda bits: IN_USE.generators.seeds().getrandbits(bits)
        ),
    ]


def _on_python(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        return method(IN_USE.generators.python(), *args, **kwargs)

    return call


def _on_numpy(name: str) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        return getattr(IN_USE.generators.numpy(), name)(*args, **kwargs)

    return call


def _seed_from_game(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_python(self, IN_USE.generators.seeds().getrandbits(128) if a is None else a, version)


def _seed_numpy(seed: Any = None) -> None:
    IN_USE.generators.seed_numpy(seed)
