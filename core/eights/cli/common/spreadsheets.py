"""The options that say how a class list or an export is to be read."""

import functools
import re
from collections.abc import Callable, Iterable
from typing import Any

import click

from eights.cli.common import terminal
from eights.cli.common.groups import ID_KINDS, read_pairs
from eights.client import ApiError, SkippedRow

_COLUMNS = ("name", "first_name", "last_name", "email", *ID_KINDS, "role", "team")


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
            errors = {_as_option(field): _as_option(why) for field, why in refusal.errors.items()}
            raise ApiError(refusal.status, _as_option(refusal.detail), errors) from None

    return run


def note_rows(rows: Iterable[SkippedRow]) -> None:
    for each in rows:
        terminal.note(f"Row {each.row} ({each.text}): {each.reason}")


def _as_option(text: str) -> str:
    """The server advises in terms of its query, as in ?encoding=gbk."""
    text = re.sub(r"\?(encoding|sheet)=(\w?)", lambda found: f"--{found[1]} {found[2]}".rstrip(), text)
    return re.sub(rf"(?:^|\?)({'|'.join(_COLUMNS)})_column(?:=|$)", r"--heading \1=HEADING", text)
