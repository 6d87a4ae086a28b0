"""A sheet saved as text: CSV, and its cousins with semicolons, tabs or bars."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from eights_service.model.errors import Invalid
from eights_service.sheets.cells import INVISIBLE, Row, number_text, trimmed
from eights_service.sheets.encodings import Text

DELIMITERS = ",;\t|"
NO_DELIMITER = "\x1f"

_END = "\ud800"  # No decoded text holds this lone surrogate.
_DECIMAL = re.compile(r"-?[0-9]+([.,])[0-9]+ ?%?")


@dataclass(frozen=True, slots=True)
class DelimitedSheet:
    source: Text
    delimiter: str
    title: None = None

    def rows(self) -> Iterator[Row]:
        return ((row, cells) for row, cells, _ in self._records())

    def with_numbers(self, place: int, numbers: Mapping[int, float], decimal_mark: str | None) -> bytes:
        mark = decimal_mark or self._decimal_mark(place)
        records = (
            self._with_cell(record, place, number_text(numbers[row]).replace(".", mark))
            if row in numbers
            else record
            for row, _, record in self._records()
        )
        return self.source.encoded("".join(records))

    def _records(self) -> Iterator[tuple[int, list[str], str]]:
        """Each row with its text as it stands in the file."""
        taken: list[str] = []

        def lines() -> Iterator[str]:
            for line in io.StringIO(self.source.text, newline=""):
                taken.append(line)
                yield INVISIBLE.sub("", line)
            # A quotation mark that is never closed swallows the rest of the file, which shows by this.
            yield _END

        row = 0
        try:
            for row, cells in enumerate(
                csv.reader(lines(), delimiter=self.delimiter, skipinitialspace=True), 1
            ):
                if cells == [_END]:
                    return
                if cells and cells[-1].endswith(_END):
                    raise _open_quote(row)
                yield row, trimmed(cells), "".join(taken)
                taken.clear()
        except csv.Error:
            raise _open_quote(row + 1) from None

    def _decimal_mark(self, place: int) -> str:
        """That of the column's own numbers, or else of the file's, or else a point."""
        own: Counter[str] = Counter()
        others: Counter[str] = Counter()
        for _, cells in self.rows():
            for index, cell in enumerate(cells):
                if found := _DECIMAL.fullmatch(cell):
                    (own if index == place else others)[found[1]] += 1
        marks = own or others
        return "," if marks[","] > marks["."] else "."

    def _with_cell(self, record: str, place: int, value: str) -> str:
        body = record.rstrip("\r\n")
        fields = self._fields(body)
        quoted = [field.lstrip(" \ufeff").startswith('"') for field in fields]
        in_quotes = quoted[place] if place < len(fields) else all(quoted)
        fields += [""] * (place + 1 - len(fields))
        fields[place] = f'"{value}"' if in_quotes or self.delimiter in value else value
        return self.delimiter.join(fields) + record[len(body) :]

    def _fields(self, body: str) -> list[str]:
        """A record's fields as they are written, split where the csv module splits them."""
        field = re.compile(rf'(?:(?: |{INVISIBLE.pattern})*+"(?:[^"]|"")*+")?[^{re.escape(self.delimiter)}]*')
        fields: list[str] = []
        start = 0
        while start <= len(body) and (found := field.match(body, start)):
            fields.append(found[0])
            start = found.end() + 1
        return fields


def _open_quote(row: int) -> Invalid:
    return Invalid({f"row {row}": "This row never ends. Is a quotation mark left open?"})
