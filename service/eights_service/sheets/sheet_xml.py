"""Writing numbers into a worksheet's XML.

A library would save the whole workbook anew, and drop what it doesn't model, such as formulas' results.
Here only the bytes of the changed cells are replaced.
"""

from collections.abc import Mapping
from xml.parsers import expat

from eights_service.model.errors import Invalid
from eights_service.sheets.cells import number_text


def put_numbers(xml: bytes, place: int, numbers: Mapping[int, float]) -> bytes:
    """`numbers` is by row, each of which the sheet has. `place` counts columns from 0."""
    pieces, done = [], 0
    for start, end, cell in _Edits(xml, place + 1, numbers).found:
        pieces += [xml[done:start], cell.encode()]
        done = end
    return b"".join([*pieces, xml[done:]])


class _Edits:
    """`found` has, in the file's order, each span of bytes to replace and the cell to put there."""

    def __init__(self, xml: bytes, column: int, numbers: Mapping[int, float]) -> None:
        from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

        self.found: list[tuple[int, int, str]] = []
        self._position_of, self._letter = coordinate_to_tuple, get_column_letter(column)
        self._wanted_column, self._numbers = column, dict(numbers)
        self._row = self._column = 0
        self._old_cell: tuple[int, str | None] | None = None
        """Where the cell that is being replaced starts, and its style."""
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.Parse(xml, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        # Both may leave their position out, and then follow the one before.
        if name == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif name == "c":
            self._column = self._position_of(attributes["r"])[1] if "r" in attributes else self._column + 1
            if self._row in self._numbers and self._column == self._wanted_column:
                self._old_cell = self._parser.CurrentByteIndex, attributes.get("s")
            elif self._column > self._wanted_column:
                self._put(tag.removesuffix(name))
        elif name == "f" and self._old_cell:
            raise Invalid({"column": f"The cell {self._letter}{self._row} holds a formula."})

    def _end(self, tag: str) -> None:
        if tag.rpartition(":")[2] == "row":
            self._put(tag.removesuffix("row"))

    def _put(self, prefix: str) -> None:
        """Puts the row's number, if it still waits, just before the tag that is being read."""
        if self._row not in self._numbers:
            return
        end = self._parser.CurrentByteIndex
        start, style = self._old_cell or (end, None)
        styled = f' s="{int(style)}"' if style else ""
        value = f"<{prefix}v>{number_text(self._numbers.pop(self._row))}</{prefix}v>"
        self.found.append(
            (start, end, f'<{prefix}c r="{self._letter}{self._row}"{styled}>{value}</{prefix}c>')
        )
        self._old_cell = None
