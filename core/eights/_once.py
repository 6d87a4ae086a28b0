"""`eights.once`: the one thing of a strategy's that outlasts a game."""

import functools
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, ParamSpec, TypeVar, cast

from eights.engine.rules import Rules

P = ParamSpec("P")
R = TypeVar("R")

Arguments = tuple[tuple[object, ...], tuple[tuple[str, object], ...]]
"""A call's positional arguments, and its named ones in order of name."""

_PLAIN_TYPES = (type(None), int, float, str, bytes, PurePath, Rules)


@dataclass
class Cache:
    """Holds one bot's results. `around_call(name, arguments)` surrounds the call that makes one."""

    around_call: Callable[[str, Arguments], AbstractContextManager[object]] = lambda *_: nullcontext()
    results: dict[Hashable, Any] = field(default_factory=dict)


cache = Cache()
"""The arena swaps this for the cache of whichever bot is running."""


def once(function: Callable[P, R]) -> Callable[P, R]:
    """Run costly set-up once for the process, though the bot's files run afresh for each game.

    One result is kept for each set of arguments, which must be plain values: numbers, strings, paths,
    `Rules`, or tuples of those. In a match, loading comes out of the process's set-up time, even from
    `play`, while thinking about a position is charged to the game. `random` inside the call gives the same
    numbers whichever game happens to make it. Many games share the result, so treat it as read-only.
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
        with cache.around_call(name, arguments):
            result = cache.results[key] = function(*args, **kwargs)
        return result

    return cached


def values_in(arguments: tuple[object, ...]) -> Iterator[object]:
    """All that is in these tuples within tuples."""
    for value in arguments:
        if isinstance(value, tuple):
            yield from values_in(value)
        else:
            yield value


def _check_plain(arguments: Arguments, name: str) -> None:
    for value in values_in(arguments):
        if not isinstance(value, _PLAIN_TYPES):
            raise TypeError(
                f"{name} is marked @eights.once, so its arguments must be numbers, strings, paths, Rules "
                f"or tuples of those, not {type(value).__name__}"
            )
