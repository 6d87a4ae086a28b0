"""Reads a list of people from a file as spreadsheets and course systems save it."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from eights_service.config.limits import setting_name
from eights_service.model.errors import Invalid
from eights_service.model.names import clean_user_name, name_key
from eights_service.model.users import ADMIN, PLAYER
from eights_service.sheets.spreadsheets import unguarded

_HEADINGS = {
    "name": ("name", "fullname", "studentname", "displayname", "teamname", "student", "player", "team"),
    "first": ("firstname", "givenname", "forename", "first"),
    "last": ("lastname", "familyname", "surname", "last"),
    "login": ("username", "login", "user"),
    "email": ("email", "emailaddress", "studentemail", "mail"),
    "role": ("role",),
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_ROLES = dict.fromkeys(("", PLAYER, "student", "participant"), PLAYER) | {
    ADMIN: ADMIN,
    "administrator": ADMIN,
}

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_END = "\ud800"  # No decoded text holds a lone surrogate.
_ROWS_ABOVE_HEADER = 50
_MOST_ERRORS = 20
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKED_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_EMAIL = re.compile(r"[^@\s]{1,64}@[^@\s]{1,190}")
_TOTALS = re.compile(r"(grand |sub)?totals?[\s:\d]*", re.IGNORECASE)
# Byte-order marks of joined files, and the invisible marks that come along with text copied from a page.
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060\u00ad]")


@dataclass(frozen=True, slots=True)
class Person:
    row: int
    """As a spreadsheet numbers it, from 1."""
    name: str
    email: str | None
    role: str


@dataclass(frozen=True, slots=True)
class _Header:
    row: int
    delimiter: str
    cells: list[str]
    places: Mapping[str, int]


def read_roster(content: bytes, max_rows: int) -> list[Person]:
    """Raises Invalid, naming each wrong row."""
    text = _INVISIBLE.sub("", _decode(content))
    header = _find_header(text)
    people, errors = [], {}
    for row, cells in islice(_rows(text, header.delimiter), header.row, None):
        if not any(cells) or cells == header.cells:
            continue
        try:
            people.append(_person(row, cells, header))
        except ValueError as error:
            errors[f"row {row}"] = str(error)
        if len(people) > max_rows:
            raise _refusal(
                f"The roster has more than {max_rows:,} people ({setting_name('max_roster_rows')})."
            )
        if len(errors) == _MOST_ERRORS:
            break
    if errors:
        raise Invalid(errors)
    if not people:
        raise _refusal(f"There is nobody below the header in row {header.row}.")
    return people


def _refusal(reason: str) -> Invalid:
    return Invalid({"file": reason})


def _decode(content: bytes) -> str:
    if content.startswith(_WORKBOOK_STARTS):
        raise _refusal("This is a workbook. Save it as CSV, and send that.")
    for encoding in _likely_encodings(content):
        try:
            return content.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise _refusal("The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")


def _likely_encodings(content: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKED_ENCODINGS.items():
        if content.startswith(mark):
            return (encoding,)
    if b"\x00" in content[:2]:
        return ("utf-16-be",) if content[0] == 0 else ("utf-16-le",)
    return ("utf-8",) if content.startswith(codecs.BOM_UTF8) else ("utf-8", "cp1252")


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and its trimmed cells, without the empty ones at its end."""
    # A quotation mark that is never closed swallows the rest of the file, which shows when it takes _END.
    lines = chain(io.StringIO(text, newline=None), [_END])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    row = 0
    try:
        for row, untrimmed in enumerate(reader, 1):
            if untrimmed == [_END]:
                return
            if untrimmed and untrimmed[-1].endswith(_END):
                raise _open_quote(row)
            cells = [cell.strip() for cell in untrimmed]
            while cells and not cells[-1]:
                cells.pop()
            yield row, cells
    except csv.Error:
        raise _open_quote(row + 1) from None


def _open_quote(row: int) -> Invalid:
    return Invalid({f"row {row}": "This row never ends. Is a quotation mark left open?"})


def _find_header(text: str) -> _Header:
    """The row, and the delimiter, that give the most columns we know. Whatever is above it is a title."""
    candidates = []
    for delimiter in _DELIMITERS:
        # Under the wrong delimiter a sound file may seem to leave a quotation mark open.
        with suppress(Invalid):
            for row, cells in islice(_rows(text, delimiter), _ROWS_ABOVE_HEADER):
                if (places := _places(cells)).keys() - {"role"}:
                    candidates.append(_Header(row, delimiter, cells, places))
    if not candidates:
        raise _refusal(
            "No header was found. Start with a row that names the columns: "
            "'name' (or 'first name' and 'last name'), and if you like 'email' and 'role'."
        )
    header = max(candidates, key=lambda found: (len(found.places), len(found.cells), -found.row))
    if not any(delimiter in _line(text, header.row) for delimiter in _DELIMITERS):
        # With one column, the comma in "Lovelace, Ada" is part of a name, quoted or not.
        return _Header(header.row, _NO_DELIMITER, header.cells, header.places)
    return header


def _line(text: str, number: int) -> str:
    return next(islice(io.StringIO(text, newline=None), number - 1, None))


def _places(cells: list[str]) -> dict[str, int]:
    """Where each column we know stands. Of two headings for one column, the earlier in _HEADINGS wins."""
    headings = [re.sub(r"[\W_]", "", name_key(cell)) for cell in cells]
    places: dict[str, int] = {}
    for heading, column in _COLUMN_OF.items():
        if heading in headings:
            places.setdefault(column, headings.index(heading))
    return places


def _person(row: int, cells: list[str], header: _Header) -> Person:
    if len(cells) > len(header.cells):
        raise ValueError(
            "This row has more cells than the header. Put a name with a comma in quotation marks."
        )
    given = dict.fromkeys(_HEADINGS, "") | {
        column: unguarded(cells[place]) for column, place in header.places.items() if place < len(cells)
    }
    if any("\n" in value for value in given.values()):
        raise ValueError("A cell runs on over several lines. Is a quotation mark left open?")
    if given["email"] and not (_EMAIL.fullmatch(given["email"]) and given["email"].isprintable()):
        raise ValueError(f"{given['email'][:80]!r} is not an email address.")
    if not given["email"] and _TOTALS.fullmatch(cells[0]):
        raise ValueError("This looks like a row of totals, not a person. Remove it.")
    if name_key(given["role"]) not in _ROLES:
        raise ValueError(f"The role is 'player' or 'admin', not {given['role'][:80]!r}.")
    name = _name(given, header)
    if not name:
        raise ValueError("This row has no name.")
    return Person(row, clean_user_name(name), given["email"] or None, _ROLES[name_key(given["role"])])


def _name(given: Mapping[str, str], header: _Header) -> str:
    parts = {"first", "last"} & header.places.keys()
    if not parts:
        return given[next(column for column in ("name", "login", "email") if column in header.places)]
    if len(parts) == 2:
        return f"{given['first']} {given['last']}".strip()
    # Beside a column for one part of the name, "name" holds either the whole or the other part.
    if set(given[parts.pop()].split()) <= set(given["name"].replace(",", " ").split()):
        return given["name"]
    return " ".join(given[part] for part in ("first", "name", "last")).strip()
