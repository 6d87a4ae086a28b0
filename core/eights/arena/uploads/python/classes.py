"""A strategy's classes are made anew for each game. These let data that outlasts a game still fit them."""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from enum import Enum
from types import ModuleType
from typing import Any


def stand_in_for_main(modules: Callable[[], Mapping[str, ModuleType]]) -> Callable[[str], object]:
    """A `__getattr__` for `__main__`, where a pickle that a script saved looks for its classes.

    `modules` gives those of the game being decided.
    """

    def find(name: str) -> object:
        for module in [] if name.startswith("__") else modules().values():
            if name in vars(module):
                return vars(module)[name]
        raise AttributeError(f"module '__main__' has no attribute {name!r}")

    return find


def main_module() -> ModuleType:
    return sys.modules.setdefault("__main__", ModuleType("__main__"))


def match_enums_by_name(module_names: Collection[str]) -> None:
    """Has the members of the enums that are now in these modules equal those of other games."""
    for sort in _descendants(Enum):
        if sort.__module__ in module_names and sort.__eq__ is object.__eq__:
            sort.__eq__ = _same_member


def _descendants(sort: Any) -> Iterator[Any]:
    for child in sort.__subclasses__():
        yield child
        yield from _descendants(child)


def _same_member(member: Enum, other: object) -> object:
    """A member's hash is that of its name already."""
    if member is other:
        return True
    ours, theirs = type(member), type(other)
    if ours is theirs or not isinstance(other, Enum):
        return NotImplemented
    return (ours.__module__, ours.__qualname__, member._name_) == (
        theirs.__module__,
        theirs.__qualname__,
        other._name_,
    )
