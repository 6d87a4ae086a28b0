"""Filling one column of a course system's own export with marks."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from eights_service.config.limits import Limits
from eights_service.model.errors import Invalid
from eights_service.model.identities import ID_KINDS, Directory, Identity
from eights_service.model.names import name_key
from eights_service.sheets import spreadsheets, workbooks
from eights_service.sheets.rosters import SkippedRow, full_name, read_rows
from eights_service.sheets.tables import ReadingOptions, Table, listed, open_table

# What is put around an assignment's name by Canvas, Blackboard, Brightspace and Moodle.
_DECORATED = re.compile(
    r"(.+) \(\d+\)|(.+?) ?(?:\[.*\])? ?\|\d+|(.+) points grade(?: <.*>)?|(?:[^:]+: )?(.+) \(\D+\)"
)


@dataclass(frozen=True, slots=True)
class Mark:
    student: Identity
    score: float | None


@dataclass(frozen=True, slots=True)
class FilledExport:
    content: bytes
    mimetype: str
    encoding: str | None
    """None for a workbook, and for text that was passed through without its encoding being known."""
    column: str
    filled: int
    unmatched: Sequence[SkippedRow]
    """Rows of people whose cell was left as it was."""
    missing: Sequence[str]
    """The names of students who were matched to no row."""

    @property
    def suffix(self) -> str:
        return "xlsx" if self.mimetype == workbooks.MIMETYPE else "csv"

    @property
    def content_type(self) -> str:
        charset = re.sub("^cp(?=125)", "windows-", re.sub("-(?=[lb]e$)", "", self.encoding or ""))
        return f"{self.mimetype}; charset={charset}" if charset else self.mimetype


def fill_export(
    content: bytes,
    column: str,
    marks: Sequence[Mark],
    limits: Limits,
    options: ReadingOptions | None = None,
    decimal_mark: str | None = None,
) -> FilledExport:
    """A row gets a mark only if it is surely one student's. Raises Invalid."""
    table = open_table(content, limits, options or ReadingOptions())
    place = _place_of(column, table)
    directory = Directory(dict(enumerate(mark.student for mark in marks)))
    rows = list(_people(table, limits))
    namesakes = Counter(person.name_words for _, person, _ in rows)
    scores: dict[int, float] = {}
    matched, unmatched = set(), []
    for row, person, overflows in rows:
        try:
            if overflows:
                raise LookupError("This row has more cells than the header.")
            matched.add(number := _match(person, directory, namesakes))
            if (score := marks[number].score) is None:
                raise LookupError("This student has no score yet.")
            scores[row] = score
        except LookupError as doubt:
            unmatched.append(SkippedRow(row, _label(person), str(doubt)))
    return FilledExport(
        content=table.sheet.with_numbers(place, scores, decimal_mark),
        mimetype=spreadsheets.MIMETYPE if table.text else workbooks.MIMETYPE,
        encoding=table.text.encoding if table.text and not table.text.doubt else None,
        column=_readable(table.headings[place]),
        filled=len(scores),
        unmatched=unmatched,
        missing=[mark.student.name for number, mark in enumerate(marks) if number not in matched],
    )


def _place_of(column: str, table: Table) -> int:
    """By its heading, or else by the assignment's name inside the heading."""
    wanted, keys = name_key(column), [name_key(heading) for heading in table.headings]
    places = (
        [place for place, heading in enumerate(table.headings) if heading == column.strip()]
        or [place for place, key in enumerate(keys) if key == wanted]
        or [place for place, key in enumerate(keys) if wanted in _assignment_names(key)]
    )
    if not places and table.text and table.text.doubt and not column.isascii():
        raise table.text.doubt
    if not places:
        shown = listed([_readable(heading) for heading in table.headings])
        raise Invalid({"column": f"The file has no such column. It has {shown}."})
    if len(places) > 1:
        shown = listed([_readable(table.headings[place]) for place in places])
        raise Invalid({"column": f"This could mean any of {shown}."})
    if places[0] in table.places.values():
        raise Invalid({"column": "This column says who each person is. Name the assignment's."})
    return places[0]


def _assignment_names(heading: str) -> tuple[str | None, ...]:
    found = _DECORATED.fullmatch(heading[:300])
    return found.groups() if found else ()


def _people(table: Table, limits: Limits) -> Iterator[tuple[int, Identity, bool]]:
    """With each, whether its cells run past the header, so that its columns can't be trusted."""
    for row, cells, given, nobody in read_rows(table, limits):
        if not nobody:
            ids = {kind: given[kind] for kind in ID_KINDS if given[kind]}
            person = Identity(full_name(given, table), given["email"] or None, ids)
            yield row, person, bool(table.text) and len(cells) > len(table.headings)


def _match(person: Identity, directory: Directory, namesakes: Mapping[tuple[str, ...], int]) -> int:
    """The student's number. Raises LookupError, saying what is in doubt."""
    if found := directory.by_ids(person):
        if len(found) > 1:
            raise LookupError("Its ids and email belong to different students.")
        if kind := person.contradiction(directory[found[0]]):
            raise LookupError(f"It is like the row of {directory[found[0]].name}, but its {kind} differs.")
        return found[0]
    found = directory.by_name(person)
    if not found:
        raise LookupError("No student has its id, login, email or name.")
    if len(found) > 1 or namesakes[person.name_words] > 1:
        raise LookupError("Several people have this name, and no id or email tells which this is.")
    if person.has_ids and directory[found[0]].has_ids:
        raise LookupError("A student has this name, but not this id, login or email.")
    return found[0]


def _label(person: Identity) -> str:
    return _readable(person.name or person.email or next(iter(person.ids.values()), ""))[:80]


def _readable(text: str) -> str:
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
