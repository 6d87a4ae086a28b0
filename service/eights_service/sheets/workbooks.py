"""The sheets of an .xlsx workbook, which is a zip and is held to a zip's limits."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from eights_service.config.limits import Limits, setting_name
from eights_service.model.errors import Invalid, Refusal
from eights_service.sheets.cells import INVISIBLE, Row, trimmed
from eights_service.sheets.sheet_xml import put_numbers

MIMETYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
START = b"PK\x03\x04"

_ZIP_ENTRY = b"PK\x01\x02"
_LAST_ROW = 1_048_576
_MOST_CELLS = 5_000_000

# These are about styles and extensions, none of which is read here.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


@dataclass(frozen=True, slots=True)
class WorkbookSheet:
    parts: Mapping[str, bytes]
    """The workbook's files."""
    path: str
    worksheet: Any

    @property
    def title(self) -> str:
        return str(self.worksheet.title)

    def rows(self) -> Iterator[Row]:
        seen = 0
        with _refusing_damage():
            # The size that a sheet declares is often wrong, and rows past it would be dropped.
            self.worksheet.reset_dimensions()
            for row, cells in enumerate(self.worksheet.iter_rows(), 1):
                seen += len(cells)
                if row > _LAST_ROW or seen > _MOST_CELLS:
                    raise Invalid({"file": f"The sheet spans more than {_MOST_CELLS:,} cells."})
                yield row, trimmed(map(_shown, cells))

    def with_numbers(self, place: int, numbers: Mapping[int, float], decimal_mark: str | None) -> bytes:
        with _refusing_damage():
            parts = {**self.parts, self.path: put_numbers(self.parts[self.path], place, numbers)}
        if book := parts.get("xl/workbook.xml"):
            # Formulas hold their last results, which the new numbers may have outdated.
            asks = rb'<calcPr fullCalcOnLoad="1"'
            parts["xl/workbook.xml"] = re.sub(rb"<calcPr\b(?![^>]*fullCalcOnLoad)", asks, book, count=1)
        return _zipped(parts, zipfile.ZIP_DEFLATED)


def read_workbook(content: bytes, limits: Limits) -> list[WorkbookSheet]:
    """Its visible sheets. Raises Invalid."""
    from openpyxl.reader.excel import ExcelReader

    with _refusing_damage():
        parts = _unzipped(content, limits)
        # Packed again, so that openpyxl can unpack no more than was counted.
        archive = io.BytesIO(_zipped(parts, zipfile.ZIP_STORED))
        reader = ExcelReader(archive, read_only=True, data_only=True, keep_links=False)
        reader.read()
        paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        return [
            WorkbookSheet(parts, paths[each.title], each)
            for each in reader.wb.worksheets
            if each.sheet_state == "visible"
        ]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except Exception as error:
        # openpyxl has no exception of its own: a damaged part raises whatever its parser meets.
        reason = "This is not an .xlsx workbook, or it is damaged. Save it as CSV, or again as .xlsx."
        raise Invalid({"file": reason}) from error


def _unzipped(content: bytes, limits: Limits) -> dict[str, bytes]:
    # Counted before zipfile builds an object for each entry, which is slow for very many.
    if content.count(_ZIP_ENTRY) > limits.bundles.files:
        raise Invalid({"file": f"The workbook has more than the limit of {limits.bundles.files:,} parts."})
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > limits.max_unpacked_bytes:
            limit = f"{limits.max_unpacked_bytes:,} bytes ({setting_name('max_unpacked_bytes')})"
            raise Invalid({"file": f"The workbook unpacks to more than the limit of {limit}."})
        return {entry.filename: _extracted(archive, entry) for entry in entries}


def _extracted(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("zipfile puts no bound on what other methods unpack in one step")
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def _zipped(parts: Mapping[str, bytes], method: int) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for path, data in parts.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def _shown(cell: Any) -> str:
    """A cell as text. A whole number keeps the zeros that its format puts before it, as ids have."""
    value = cell.value
    if value is None:
        return ""
    if type(value) in (int, float) and abs(value) < 1e15 and value == int(value):
        pattern = cell.number_format or ""
        return str(int(value)).zfill(0 if pattern.strip("0") else len(pattern))
    return INVISIBLE.sub("", str(value))
