"""The options that say how a class list or an export is to be read."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import click

from eights.cli.common import terminal
from eights.cli.common.groups import ID_KINDS, read_pairs
from eights.client import ApiError, SkippedRow

_COLUMNS = ("name", "first_name", "last_name", "email", *ID_KINDS, "role", "team")
_OPTION_OF = {f"{column}_column": f"--heading {column}=HEADING" for column in _COLUMNS}
_HOW_TO_GIVE = {
    "encoding": "Name it with --encoding, or save the file as CSV UTF-8.",
    "sheet": "Name one with --sheet.",
    "name_column": "Or say which is which, with --heading name=HEADING and its like.",
    "role_column": "To read no roles, give --heading role= with nothing after it.",
}


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as `reading`, a ReadingOptions."""

    @click.option("--encoding", help="For text in a legacy code page, such as windows-1250.")
    @click.option("--sheet", help="A workbook's sheet, if several list people.")
    @click.option(
        "--heading",
        "columns",
        multiple=True,
        metavar="KIND=HEADING",
        callback=lambda ctx, option, typed: read_pairs(typed, _COLUMNS),
        help=f"Which column has people's {', '.join(_COLUMNS)}. It may be repeated.",
    )
    @functools.wraps(command)
    def run(*arguments: Any, **options: Any) -> None:
        reading = {name: options.pop(name) for name in ("encoding", "sheet", "columns")}
        try:
            command(*arguments, reading=reading, **options)
        except ApiError as refusal:
            errors = {
                _OPTION_OF.get(field, field): _in_options(refusal.advice.get(field)) or why
                for field, why in refusal.errors.items()
            }
            raise ApiError(refusal.status, refusal.detail, errors) from None

    return run


def note_rows(rows: Iterable[SkippedRow]) -> None:
    for each in rows:
        terminal.note(f"Row {each.row} ({each.text}): {each.reason}")


def _in_options(advice: Mapping[str, Any] | None) -> str | None:
    """The server's own message advises in terms of its query, as in ?encoding=gbk."""
    if advice is None or (option := advice["option"]) not in _HOW_TO_GIVE:
        return None
    readings = [f"{text!r} with --{option} {value}" for value, text in advice["readings"].items()]
    sample = f" One cell reads {'; '.join(readings)}." if readings else ""
    return f"{advice['cause']} {_HOW_TO_GIVE[option]}{sample}"
