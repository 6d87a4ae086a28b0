"""Finding the table of people in a file: its sheet or its delimiter, its header, and what each column is."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from eights_service.config.limits import Limits, setting_name
from eights_service.model.errors import Invalid, TooLarge
from eights_service.model.names import name_key
from eights_service.sheets import workbooks
from eights_service.sheets.advice import advising
from eights_service.sheets.cells import Row, Sheet
from eights_service.sheets.delimited import DELIMITERS, NO_DELIMITER, DelimitedSheet
from eights_service.sheets.encodings import Text, decode
from eights_service.sheets.headings import HEADINGS, word_key

COLUMNS = tuple(HEADINGS)

_ROWS_ABOVE_HEADER = 50
_OLD_WORKBOOK_START = b"\xd0\xcf\x11\xe0"
_HEADINGS_SHOWN = 30


@dataclass(frozen=True, slots=True)
class ReadingOptions:
    """What a request may say about its file. Whatever it leaves out is worked out."""

    encoding: str | None = None
    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """A heading for some of COLUMNS. An empty one means that no such column is to be read."""


@dataclass(frozen=True, slots=True)
class Table:
    sheet: Sheet
    header_row: int
    headings: list[str]
    places: Mapping[str, int]
    """Where each of COLUMNS stands, if it was found."""
    text: Text | None = None
    """None for a workbook."""

    def rows(self) -> Iterator[Row]:
        """Those below the header, without empty ones and repeats of the header."""
        below = islice(self.sheet.rows(), self.header_row, None)
        return ((row, cells) for row, cells in below if cells and cells != self.headings)

    def heading_of(self, column: str) -> str:
        """Its `word_key`, or nothing if there is no such column."""
        return word_key(self.headings[self.places[column]]) if column in self.places else ""


def open_table(content: bytes, limits: Limits, options: ReadingOptions) -> Table:
    """The row with the most columns that we know is the header, and whatever is above it a title.

    Raises Invalid. A doubt about the encoding is left in `text.doubt`, unless it hides the header.
    """
    if len(content) > limits.max_upload_bytes:
        limit = f"{limits.max_upload_bytes:,} bytes ({setting_name('max_upload_bytes')})"
        raise TooLarge(f"The file is larger than {limit}.")
    if content.startswith(_OLD_WORKBOOK_START):
        raise Invalid({"file": "This workbook is .xls, or has a password. Save it as CSV or plain .xlsx."})
    if content.startswith(workbooks.START):
        return _in_workbook(workbooks.read_workbook(content, limits), options)
    text = decode(content, options.encoding)
    try:
        return replace(_in_text(text, options), text=text)
    except Invalid as refusal:
        raise text.doubt or refusal from None


def listed(headings: Sequence[str]) -> str:
    """Headings for a message."""
    shown = [repr(heading[:80]) for heading in headings if heading]
    return ", ".join(shown[:_HEADINGS_SHOWN]) + (", ..." if len(shown) > _HEADINGS_SHOWN else "")


def _in_text(text: Text, options: ReadingOptions) -> Table:
    candidates: list[Table] = []
    for delimiter in DELIMITERS:
        # Under the wrong delimiter a sound file may seem to leave a quotation mark open.
        with suppress(Invalid):
            candidates.extend(_candidates(DelimitedSheet(text, delimiter), options))
    table = _best(candidates, options)
    if all(len(each.headings) == 1 for each in candidates if each.header_row == table.header_row):
        # With one column, the comma in "Lovelace, Ada" is part of a name, quoted or not.
        whole = DelimitedSheet(text, NO_DELIMITER)
        with suppress(Invalid):
            if (table.header_row, table.headings) in islice(whole.rows(), table.header_row):
                return replace(table, sheet=whole)
    return table


def _in_workbook(sheets: Sequence[Sheet], options: ReadingOptions) -> Table:
    titles = listed([sheet.title or "" for sheet in sheets])
    if options.sheet is not None:
        sheets = [sheet for sheet in sheets if name_key(sheet.title or "") == name_key(options.sheet)]
        if not sheets:
            raise Invalid({"sheet": f"The workbook has no such sheet. It has {titles}."})
    candidates = [table for sheet in sheets for table in _candidates(sheet, options)]
    table = _best(candidates, options)
    if any(each.sheet is not table.sheet and _merit(each)[0] == _merit(table)[0] for each in candidates):
        raise advising("sheet", f"Several sheets list people. There are {titles}.", "sheet")
    return table


def _candidates(sheet: Sheet, options: ReadingOptions) -> Iterator[Table]:
    for row, cells in islice(sheet.rows(), _ROWS_ABOVE_HEADER):
        if cells:
            yield Table(sheet, row, cells, _places(cells, options.columns))


def _merit(table: Table) -> tuple[int, int, int]:
    names_people = bool(table.places.keys() - {"role", "team"})
    return len(set(table.places.values())) * names_people, len(table.headings), -table.header_row


def _best(candidates: Sequence[Table], options: ReadingOptions) -> Table:
    table = max(candidates, key=_merit, default=None)
    seen = f" Row {table.header_row} has {listed(table.headings)}." if table else ""
    for column, heading in options.columns.items():
        if heading and not (table and column in table.places):
            raise Invalid({f"{column}_column": f"No column has the heading {heading[:80]!r}.{seen}"})
    if table is None or not _merit(table)[0]:
        cause = (
            "No header was found. Start with a row that names the columns: 'name' (or 'first name' and "
            "'last name'), and if you like 'email', 'student id' and 'role'."
        )
        raise advising("file", cause, "name_column")
    return table


def _places(cells: list[str], named: Mapping[str, str]) -> dict[str, int]:
    places = {}
    for column, heading in named.items():
        same = [place for place, cell in enumerate(cells) if heading and name_key(cell) == name_key(heading)]
        if same:
            places[column] = same[0]
    free = {
        word_key(cell): place
        for place, cell in reversed(list(enumerate(cells)))
        if place not in places.values()
    }
    found = _known_places(free)
    if "name" in places:
        # Named alone it is the whole name, whatever parts stand beside it.
        found = {column: place for column, place in found.items() if not column.endswith("_name")}
    return {column: place for column, place in found.items() if column not in named} | places


def _known_places(headings: Mapping[str, int]) -> dict[str, int]:
    places: dict[str, int] = {}
    for column, keys in HEADINGS.items():
        if (key := next((key for key in keys if key in headings), None)) is not None:
            places[column] = headings[key]
    if "team" in places and places["team"] == places.get("name"):
        # "Team" names the player, unless other columns name people.
        people = {"first_name", "last_name"} & places.keys()
        others = [
            headings[key] for key in HEADINGS["name"] if key in headings and key not in HEADINGS["team"]
        ]
        if others:
            places["name"] = others[0]
        else:
            del places["name" if people else "team"]
    # Alone, Moodle's "Identifier" numbers an assignment's participants, and is no id of theirs.
    if "identifier" in headings and ("github" in places or not places):
        places.setdefault("student_id", headings["identifier"])
    if "studentsisid" in headings and "studentid" in headings:
        places.setdefault("lms_id", headings["studentid"])
    if "id" in headings:
        from_canvas = "sisloginid" in headings or "student_id" in places
        places.setdefault("lms_id" if from_canvas else "student_id", headings["id"])
    return places
