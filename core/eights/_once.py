"""`eights.once`: the one thing of a strategy's that outlasts a game."""

import functools
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")

_PLAIN_TYPES = (type(None), int, float, str, bytes, PurePath)


@dataclass
class Cache:
    """Holds one bot's results. `around_call(name)` surrounds the call that makes one."""

    around_call: Callable[[str], AbstractContextManager[object]] = nullcontext
    results: dict[Hashable, Any] = field(default_factory=dict)


cache = Cache()
"""The arena swaps this for the cache of whichever bot is running."""


def once(function: Callable[P, R]) -> Callable[P, R]:
    """Run costly set-up once for the process, though the bot's files run afresh for each game.

    One result is kept for each set of arguments, which must be plain values: numbers, strings, paths,
    `Rules`, or tuples of those. In a match the call is charged to the process's set-up time, not to the
    game's clock, and `random` inside it gives the same numbers whichever game happens to call it first.
    Many games share the result, so treat it as read-only.
    """
    name = f"{function.__module__}.{function.__qualname__}"
    # The function object is new in every game; its code is what stays the same.
    code = getattr(function, "__code__", None)

    @functools.wraps(function)
    def cached(*args: P.args, **kwargs: P.kwargs) -> R:
        arguments = (args, tuple(sorted(kwargs.items())))
        key = (name, code, arguments)
        try:
            return cast(R, cache.results[key])
        except (KeyError, TypeError):
            pass
        _check_plain(arguments, function.__qualname__)
        with cache.around_call(f"{name}{arguments!r}"):
            result = cache.results[key] = function(*args, **kwargs)
        return result

    return cached


def _check_plain(value: object, name: str) -> None:
    from eights.engine.rules import Rules

    if isinstance(value, tuple):
        for item in value:
            _check_plain(item, name)
    elif not isinstance(value, (*_PLAIN_TYPES, Rules)):
        raise TypeError(
            f"{name} is marked @eights.once, so its arguments must be numbers, strings, paths, Rules "
            f"or tuples of those, not {type(value).__name__}"
        )
