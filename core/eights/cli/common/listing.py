"""Prints the server's records as a table, or as they came."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from eights.cli.common import terminal
from eights.client._decoding import Record

R = TypeVar("R", bound=Record)


def show_records(
    records: Iterable[R], columns: Mapping[str, Callable[[R], object]], as_json: bool, if_none: str
) -> None:
    """`columns` gives each heading's cell."""
    found = list(records)
    if as_json:
        terminal.say_json({"items": [record.json for record in found]})
    elif found:
        rows = ([cell(record) for cell in columns.values()] for record in found)
        terminal.show(terminal.table(list(columns), rows))
    else:
        terminal.say(if_none)


def show_record(record: Record, as_json: bool, in_words: str) -> None:
    if as_json:
        terminal.say_json(record.json)
    else:
        terminal.say(in_words)
