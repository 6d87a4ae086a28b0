"""Long lists are read a page at a time, from the position where the last page ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

DEFAULT_PAGE_SIZE = 100
MAX_PAGE_SIZE = 1000

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    """`cursor` asks for the next page; it is None on the last."""

    items: Sequence[T]
    cursor: int | None = None


@dataclass(frozen=True, slots=True)
class Paging:
    """Asks for up to `limit` items past the one at `cursor`, or from the start."""

    limit: int = DEFAULT_PAGE_SIZE
    cursor: int | None = None

    @property
    def fetch(self) -> int:
        """How many rows to read: one more than is shown tells whether another page follows."""
        return self.limit + 1

    def page(self, rows: Sequence[T], position: Callable[[T], int]) -> Page[T]:
        """Make a page of up to `fetch` rows. `position` gives the number by which they are ordered."""
        items = rows[: self.limit]
        return Page(items, position(items[-1]) if len(rows) > self.limit else None)

    def slice(self, everything: Sequence[T]) -> Page[T]:
        """Make a page of a short list that is held whole."""
        start = self.cursor or 0
        end = start + self.limit
        return Page(everything[start:end], end if end < len(everything) else None)
