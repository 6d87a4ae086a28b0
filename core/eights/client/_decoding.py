"""Builds typed records from the server's JSON, by their annotations.

A field that is added to a released record has a default, which also stands in for an older server's silence.
"""

import functools
from collections.abc import Callable
from dataclasses import MISSING, Field, dataclass, field, fields
from datetime import datetime
from types import NoneType, UnionType
from typing import Any, Self, get_args, get_origin, get_type_hints


@dataclass(frozen=True, kw_only=True)
class Record:
    """One of the server's answers. `json` is all of it as it came, with fields that have no attribute."""

    json: dict[str, Any] = field(repr=False, compare=False)

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> Self:
        """The record for an answer that was saved, or fetched some other way."""
        record: type = cls
        values = {
            each.name: read(document.get(each.name))
            for each, read in _readers(record)
            if each.name in document or each.default is MISSING
        }
        return cls(json=document, **values)


@functools.cache
def _readers(record: type) -> list[tuple[Field[Any], Callable[[Any], Any]]]:
    hints = get_type_hints(record)
    return [(each, _reader(hints[each.name])) for each in fields(record) if each.name != "json"]


def _reader(hint: Any) -> Callable[[Any], Any]:
    if get_origin(hint) is UnionType:
        (present,) = (_reader(option) for option in get_args(hint) if option is not NoneType)
        return lambda value: None if value is None else present(value)
    if get_origin(hint) is tuple:
        item = _reader(get_args(hint)[0])
        return lambda values: tuple(map(item, values or ()))
    if hint is datetime:
        return datetime.fromisoformat
    if isinstance(hint, type) and issubclass(hint, Record):
        return hint.from_json
    return _required


def _required(value: Any) -> Any:
    if value is None:
        raise ValueError("a field is missing from the answer")
    return value
