"""A form with a spreadsheet in it, which comes back to be looked over before anything is done with it.

The server keeps nothing in between: the page carries the file.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from flask import request

from eights_service.http.schemas.fields import FormValue
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form
from eights_service.model.errors import Advice, Invalid, Refusal
from eights_service.sheets.spreadsheets import MIMETYPE
from eights_service.sheets.tables import COLUMNS, ReadingOptions, open_table

ID_LABELS = {
    "student_id": "Student number",
    "login": "Login",
    "lms_id": "Course system's id",
    "github": "GitHub name",
}
COLUMN_LABELS = {
    **{"name": "Whole name", "first_name": "First name", "last_name": "Last name", "email": "Email"},
    **{**ID_LABELS, "role": "Role", "team": "Team"},
}
ENCODINGS = {
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "mac-roman": "Western European, from a Mac",
    "gbk": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
NO_COLUMN = "(none)"
READING_FIELDS = ("encoding", "sheet", *(f"{column}_column" for column in COLUMNS))

_HOW_TO_GIVE = {
    "encoding": "Choose its alphabet below, or save the file as CSV UTF-8.",
    "sheet": "Name one below.",
    "name_column": "Or say which is which, below.",
    "role_column": "To read no roles, choose Read none for Role below.",
}


@dataclass(frozen=True, slots=True)
class Spreadsheet:
    content: bytes
    filename: str

    @classmethod
    def sent(cls) -> Self:
        """The file that was chosen, or the one that the page carried. Raises Invalid."""
        if file := request.files.get("file"):
            return cls(file.read(), file.filename or "")
        try:
            return cls(b64decode(request.form["carried"]), request.form.get("filename", ""))
        except (KeyError, ValueError):
            raise Invalid({"file": "Choose a file."}) from None

    @property
    def in_base64(self) -> str:
        return b64encode(self.content).decode()

    def headings(self, form: Form) -> list[str]:
        """To choose among, even while a wrong one is chosen. Empty if its header can't be found."""
        named = {column: heading for column in COLUMNS if (heading := form.values.get(f"{column}_column"))}
        encoding = form.values.get("encoding", "")
        for columns in ({}, named):
            options = ReadingOptions(
                encoding if encoding in ENCODINGS else None, form.values.get("sheet") or None, columns
            )
            try:
                table = open_table(self.content, current_context().settings.limits, options)
            except Refusal:
                continue
            return [each.encode(errors="replace").decode() for each in table.headings if each]
        return []


def reading_given(form: Form) -> dict[str, Any]:
    """For a ReadingSchema to load."""
    given = form.filled(*READING_FIELDS)
    return {name: FormValue("") if text == NO_COLUMN else text for name, text in given.items()}


@contextmanager
def catching_in_plain_words(form: Form) -> Iterator[None]:
    with form.catching():
        try:
            yield
        except Invalid as refusal:
            advised = {path: _in_a_pages_words(advice) for path, advice in refusal.advice.items()}
            raise Invalid(refusal.errors | advised) from None


def page_values(file: Spreadsheet | None, form: Form) -> dict[str, object]:
    """What the macros of templates/spreadsheets.html need."""
    return {
        "file": file,
        "headings": file.headings(form) if file else [],
        "upload_limit": current_context().settings.limits.max_upload_bytes,
        "column_labels": COLUMN_LABELS,
        "encodings": list(ENCODINGS.items()),
        "no_column": NO_COLUMN,
        "reading_is_set": bool(form.filled(*READING_FIELDS)),
    }


def as_address(csv: Iterable[bytes]) -> str:
    """For a link to a file that is made once, and is kept nowhere but in the page."""
    return f"data:{MIMETYPE};base64,{b64encode(b''.join(csv)).decode()}"


def _in_a_pages_words(advice: Advice) -> str:
    readings = [f"{text!r} in {ENCODINGS.get(value, value)}" for value, text in advice.readings.items()]
    sample = f" One cell reads {'; '.join(readings)}." if readings else ""
    return f"{advice.cause} {_HOW_TO_GIVE[advice.option]}{sample}"
