"""What a sheet is, whether it came as delimited text or in a workbook."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

# Byte-order marks of joined files, and the invisible marks that come along with text copied from a page.
INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060\u00ad]")

Row = tuple[int, list[str]]
"""A row's number, from 1 as a spreadsheet counts, and its trimmed cells without the empty ones at its end."""


class Sheet(Protocol):
    @property
    def title(self) -> str | None:
        """Only a workbook's sheet has one."""

    def rows(self) -> Iterator[Row]:
        """From the top, each time. Raises Invalid at a row that can't be read."""

    def with_numbers(self, place: int, numbers: Mapping[int, float], decimal_mark: str | None) -> bytes:
        """The whole file, with these numbers by row in the column at `place`, and all else as it was."""


def trimmed(cells: Iterable[str]) -> list[str]:
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def number_text(number: float) -> str:
    """With a point if it needs one, and never an exponent."""
    return f"{number + 0.0:f}".rstrip("0").rstrip(".")
