"""Reads a list of people from a file as spreadsheets and course systems save it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from eights_service.config.limits import Limits, setting_name
from eights_service.model.errors import Advice, Invalid
from eights_service.model.identities import ID_KINDS, Identity, clean_email, clean_id
from eights_service.model.names import clean_team_name, clean_user_name, name_key
from eights_service.model.users import ADMIN, STAFF, STUDENT
from eights_service.sheets.advice import in_query_terms
from eights_service.sheets.encodings import is_garbled
from eights_service.sheets.headings import OBSERVER, ROLE_OF, ROW_LABELS, word_key
from eights_service.sheets.spreadsheets import unguarded
from eights_service.sheets.tables import COLUMNS, ReadingOptions, Table, open_table

_MOST_ERRORS = 20
_TOTALS = re.compile(r"(grand |sub)?totals?[\s:\d]*", re.IGNORECASE)
_NO_VALUE = re.compile(r"[-\u2013\u2014?]*|n/?a|#n/a|null", re.IGNORECASE)
_CANVAS_TEST_LOGIN = re.compile("[0-9a-f]{40}")
# Blackboard's preview user, and Brightspace's demo student.
_PREVIEW_LOGIN = re.compile(r".+_previewuser|(zz)?demo[._]?student.*", re.IGNORECASE)
_EXCEL_TEXT = re.compile(r'="(.*)"')


@dataclass(frozen=True, slots=True)
class Person:
    row: int
    """As a spreadsheet numbers it, from 1."""
    name: str
    email: str | None
    ids: Mapping[str, str]
    role: str | None
    """STUDENT, STAFF or ADMIN, if the row says."""
    team: str | None
    makeshift_name: bool = False
    """Whether an id, the email or a GitHub profile's name stands in for one that the row lacks."""

    @property
    def identity(self) -> Identity:
        return Identity(self.name, self.email, self.ids)


@dataclass(frozen=True, slots=True)
class SkippedRow:
    row: int
    text: str
    reason: str


@dataclass(frozen=True, slots=True)
class Roster:
    people: Sequence[Person]
    skipped: Sequence[SkippedRow]
    columns: Mapping[str, str]
    """The heading of each column that was read."""
    headings: Sequence[str]
    encoding: str | None


class _UnknownRole(ValueError):
    """The column may be about something else."""


class ReadRow(NamedTuple):
    row: int
    cells: list[str]
    given: Mapping[str, str]
    """Its text for each of COLUMNS."""
    why_nobody: str | None


def read_roster(content: bytes, limits: Limits, options: ReadingOptions | None = None) -> Roster:
    """Raises Invalid, naming each wrong row."""
    options = options or ReadingOptions()
    table = open_table(content, limits, options)
    if table.text and table.text.doubt:
        raise table.text.doubt
    people, skipped, errors, advice = [], [], {}, {}
    for row, cells, given, nobody in read_rows(table, limits):
        try:
            if nobody:
                skipped.append(SkippedRow(row, next(filter(None, cells))[:80], nobody))
            else:
                people.append(_person(row, cells, given, table))
        except _UnknownRole as error:
            advice[f"row {row}"] = Advice(str(error), "role_column")
            errors[f"row {row}"] = in_query_terms(advice[f"row {row}"])
        except ValueError as error:
            errors[f"row {row}"] = str(error)
        if len(errors) == _MOST_ERRORS:
            break
    if errors:
        raise Invalid(errors, advice)
    if not people:
        raise Invalid({"file": f"There is nobody below the header in row {table.header_row}."})
    columns = {column: table.headings[place] for column, place in table.places.items()}
    if "student_id" not in options.columns and _only_counts_rows(table, people):
        people = [replace(each, ids=_without(each.ids, "student_id")) for each in people]
        del columns["student_id"]
    return Roster(people, skipped, columns, table.headings, table.text.encoding if table.text else None)


def read_rows(table: Table, limits: Limits) -> Iterator[ReadRow]:
    """Raises Invalid past the limit."""
    from_github = _is_from_github(table)
    people = others = 0
    for row, cells in table.rows():
        given = dict.fromkeys(COLUMNS, "")
        given |= {column: _text(cells[place]) for column, place in table.places.items() if place < len(cells)}
        for kind in ID_KINDS:
            given[kind] = _bare_id(given[kind])
        if from_github:
            _sort_identifier(given)
        nobody = _why_nobody(given, table, at_top=not people)
        people, others = (people, others + 1) if nobody else (people + 1, others)
        if max(people, others) > limits.max_roster_rows:
            limit = f"{limits.max_roster_rows:,} people ({setting_name('max_roster_rows')})"
            raise Invalid({"file": f"The roster has more than {limit}."})
        yield ReadRow(row, cells, given, nobody)


def _why_nobody(given: Mapping[str, str], table: Table, *, at_top: bool) -> str | None:
    """Why a row stands for no person. `at_top` is whether no person has come before it."""
    name = full_name(given, table)
    if not any(given[column] for column in ("email", *ID_KINDS)):
        under_canvas_header = at_top and table.heading_of("login") == "sisloginid"
        has_ids = table.places.keys() & {"email", *ID_KINDS}
        if under_canvas_header or (has_ids and word_key(name) in ROW_LABELS):
            return "This row describes the assignments."
    from_canvas = _CANVAS_TEST_LOGIN.fullmatch(given["login"]) or name_key(name) == "student, test"
    if (from_canvas and not given["student_id"]) or _PREVIEW_LOGIN.fullmatch(given["login"]):
        return "This is the course system's test student."
    if ROLE_OF.get(word_key(given["role"])) == OBSERVER:
        return "An observer takes no part."
    return None


def full_name(given: Mapping[str, str], table: Table) -> str:
    parts = {"first_name", "last_name"} & table.places.keys()
    if not parts:
        return given["name"]
    if len(parts) == 2:
        return f"{given['first_name']} {given['last_name']}".strip()
    # Beside a column for one part of the name, "name" holds either the whole or the other part.
    if set(given[parts.pop()].split()) <= set(given["name"].replace(",", " ").split()):
        return given["name"]
    return " ".join(given[part] for part in ("first_name", "name", "last_name")).strip()


def _text(cell: str) -> str:
    guarded = _EXCEL_TEXT.fullmatch(cell)
    return guarded[1] if guarded else unguarded(cell)


def _bare_id(cell: str) -> str:
    """Without the # that Brightspace puts before it, or the .0 that a data frame puts after."""
    return "" if _NO_VALUE.fullmatch(cell) else re.sub(r"^#|^([0-9]+)\.0$", r"\1", cell)


def _is_from_github(table: Table) -> bool:
    return table.heading_of("student_id") in ("identifier", "rosteridentifier")


def _sort_identifier(given: dict[str, str]) -> None:
    """GitHub Classroom's identifier is whatever the teacher chose: an id, a login, an email or a name."""
    identifier = given["student_id"]
    if "@" in identifier:
        given.update(student_id="", email=given["email"] or identifier)
    elif identifier and not re.search("[0-9]", identifier):
        given.update({"student_id": "", "name" if " " in identifier else "login": identifier})


def _person(row: int, cells: list[str], given: Mapping[str, str], table: Table) -> Person:
    if table.text and len(cells) > len(table.headings):
        raise ValueError(
            "This row has more cells than the header. Put a name with a comma in quotation marks."
        )
    if any("\n" in value or "\r" in value for value in given.values()):
        raise ValueError("A cell runs on over several lines. Is a quotation mark left open?")
    if garbled := next(filter(is_garbled, given.values()), None):
        raise ValueError(f"{garbled[:80]!r} was saved in a wrong encoding. Export the list again, as UTF-8.")
    email = clean_email(given["email"]) if given["email"] else None
    if not email and _TOTALS.fullmatch(cells[0]):
        raise ValueError("This looks like a row of totals, not a person. Remove it.")
    ids = {kind: clean_id(given[kind]) for kind in ID_KINDS if given[kind]}
    name = full_name(given, table)
    may_lack_name = "github" in table.places or not table.places.keys() & {"name", "first_name", "last_name"}
    stand_ins = (ids.get("login"), email, *ids.values()) if may_lack_name else ()
    if not (shown := name or next(filter(None, stand_ins), None)):
        raise ValueError("This row has no name.")
    team = None if _NO_VALUE.fullmatch(given["team"]) else clean_team_name(given["team"])
    makeshift = not name or _is_from_github(table)
    return Person(row, clean_user_name(shown), email, ids, _role(given["role"]), team, makeshift)


def _role(cell: str) -> str | None:
    """Moodle lists all of someone's roles, of which the highest counts."""
    if not cell:
        return None
    roles = {ROLE_OF.get(word_key(each)) for each in re.split("[,;]", cell)}
    for role in (ADMIN, STAFF, STUDENT):
        if role in roles:
            return role
    raise _UnknownRole(f"The role is 'student', 'staff', 'player' or 'admin', not {cell[:80]!r}.")


def _only_counts_rows(table: Table, people: Sequence[Person]) -> bool:
    """A column "ID" that runs 1, 2, 3 would make the first of every list one and the same person."""
    counts = all(each.ids.get("student_id") == str(number) for number, each in enumerate(people, 1))
    has_namesakes = len({name_key(each.name) for each in people}) < len(people)
    return table.heading_of("student_id") == "id" and counts and not has_namesakes


def _without(ids: Mapping[str, str], kind: str) -> dict[str, str]:
    return {each: value for each, value in ids.items() if each != kind}
