"""CSV that opens in Excel as it was meant: UTF-8 that it recognises, and text that stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

Cell = str | int | float | None

MIMETYPE = "text/csv"

_BYTE_ORDER_MARK = "\ufeff"
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
# What Excel would save as something else. A short whole number, such as a student's, comes back as it was.
_CONVERTED = re.compile(
    rf"""
      0[0-9]+ | [0-9]{{12,}} | [0-9]*[.,][0-9]+ | [0-9]+\. | [0-9.]+e[-+]?[0-9]+
    | [0-9]+ ([-./:][0-9]+){{1,2}}
    | {_MONTH} [-./\ ]? [0-9]{{1,4}} | [0-9]{{1,2}} [-./\ ]? {_MONTH} ([-./\ ]? [0-9]{{2,4}})?
    | true | false
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CHUNK_CHARACTERS = 64 * 1024


def stream_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    """The file in chunks, reading `rows` as it goes. Text that Excel would misread gets a leading `'`."""
    buffer = io.StringIO()
    buffer.write(_BYTE_ORDER_MARK)
    writer = csv.writer(buffer)
    writer.writerow(map(_as_text, header))
    for row in rows:
        writer.writerow([_as_text(cell) if isinstance(cell, str) else cell for cell in row])
        if buffer.tell() >= _CHUNK_CHARACTERS:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def unguarded(cell: str) -> str:
    """A cell of one of our own files, without the `'` that `stream_csv` gave it."""
    return cell[1:] if cell[1:] and _as_text(cell[1:]) == cell else cell


def _as_text(text: str) -> str:
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if risky or _CONVERTED.fullmatch(text) else text
