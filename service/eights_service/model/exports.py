"""A file too large to be made before it is sent."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Export:
    chunks: Iterator[bytes]
    state: object
    """Plain values that change whenever the content does, read before any of it."""

    def __iter__(self) -> Iterator[bytes]:
        return self.chunks
