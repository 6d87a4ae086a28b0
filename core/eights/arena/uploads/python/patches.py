"""Attributes of shared modules that are replaced while a strategy runs."""

from typing import NamedTuple

_ABSENT = object()


class Patch(NamedTuple):
    owner: object
    name: str
    value: object


def apply(patches: list[Patch]) -> list[Patch]:
    """Makes the replacements, and returns those that undo them."""
    undo = [Patch(owner, name, getattr(owner, name, _ABSENT)) for owner, name, _ in patches]
    for owner, name, value in patches:
        if value is _ABSENT:
            delattr(owner, name)
        else:
            setattr(owner, name, value)
    return undo
