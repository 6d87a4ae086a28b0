"""Everything that the command prints goes through here, so that users' text is never markup or an escape.

Results go to standard output. Progress, warnings and errors go to standard error.
"""

import json
import os
import re
import select
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime

import click
from rich import box
from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

# Control characters but tab and newline, the marks that reorder text, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNWRAPPED_WIDTH = 10_000


def escape_controls(text: object) -> str:
    """The text with anything that a terminal would act on spelled out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text).replace("\r\n", "\n"))


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup, and that wraps no line on its way to a file or a pipe."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else _UNWRAPPED_WIDTH
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def progress_bar(*, hidden: bool = False) -> Progress:
    """A bar that counts games, shown only on a terminal, and gone once it ends."""
    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("games"), TimeRemainingColumn())
    shown = sys.stderr.isatty() and not hidden
    return Progress(*columns, console=console(stderr=True), transient=True, disable=not shown)


def plain(text: object, style: str = "") -> Text:
    return Text(escape_controls(text), style=style)


def say(text: object = "", style: str = "") -> None:
    console().print(plain(text, style), soft_wrap=True)


def note(text: object, style: str = "yellow") -> None:
    console(stderr=True).print(plain(text, style), soft_wrap=True)


def say_json(document: object) -> None:
    """One JSON document on one line, in ASCII."""
    print(json.dumps(document), flush=True)


def is_interactive() -> bool:
    """Whether a person is there to answer a question."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def enter_was_pressed() -> bool:
    """Since the last call, at a terminal. It doesn't wait."""
    if not is_interactive():
        return False
    if sys.platform == "win32":
        import msvcrt

        return "\r" in [msvcrt.getwch() for _ in iter(msvcrt.kbhit, False)]
    with suppress(OSError):
        # A job in the background is stopped if it reads.
        if os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp() and select.select([sys.stdin], [], [], 0)[0]:
            return b"\n" in os.read(sys.stdin.fileno(), 4096)
    return False


def confirm(question: str) -> bool:
    return click.confirm(escape_controls(question), err=True)


def show(renderable: RenderableType) -> None:
    console().print(renderable)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, numbers: Iterable[str] = ()) -> Table:
    """A table with the columns in `numbers` set to the right. A long cell folds, and is never cut."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        result.add_column(heading, justify="right" if heading in numbers else "left", overflow="fold")
    for row in rows:
        result.add_row(*(cell if isinstance(cell, Text) else _cell(cell) for cell in row))
    return result


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def local_time(time: datetime) -> str:
    """A time on this machine's clock."""
    return time.astimezone().strftime("%Y-%m-%d %H:%M %Z")


def duration(seconds: float) -> str:
    """A rough length of time."""
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return count(round(seconds / length), unit)
    return count(max(round(seconds), 1), "second")


def _cell(value: object) -> Text:
    return plain("" if value is None else " ".join(str(value).splitlines()))
