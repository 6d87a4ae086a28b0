"""How a tournament's setting is declared: as a dataclass's field, made by `setting`.

The API's schemas, the stored row, the command's options and the form are all derived from those fields.
"""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints


@dataclass(frozen=True, slots=True, kw_only=True)
class Setting:
    name: str
    type: Any
    """bool, int, float, str, datetime, list (of `choices`), dict, or a dataclass of further settings."""
    nullable: bool
    required: bool
    default: Any
    label: str
    help: str
    """Whole sentences, which leave out the default."""
    least: float | None = None
    most: float | None = None
    """The bounds of a number, or of a text's length."""
    choices: tuple[str, ...] = ()
    advanced: bool = False
    """Whether a form keeps it out of the way."""
    live: bool = False
    """Whether it can still be changed after the start."""
    inherited: bool = False
    """Whether a final that isn't given it takes it from the tournament before."""

    @property
    def is_group(self) -> bool:
        """Whether its value is an object of further settings."""
        return is_dataclass(self.type)

    def read(self, value: Any) -> Any:
        """From JSON."""
        if isinstance(value, str) and self.type is datetime:
            return datetime.fromisoformat(value)
        if isinstance(value, Mapping) and self.is_group:
            return self.type(**read_settings(self.type, value))
        return value


def setting(label: str, help: str, default: Any = MISSING, **details: Any) -> Any:
    """`details` are further fields of Setting. The type, and any choices, come from the annotation."""
    metadata = {"setting": {"label": label, "help": help, **details}}
    if isinstance(default, list | dict):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


@cache
def settings_of(holder: type) -> dict[str, Setting]:
    """By name, in the order of the class's fields."""
    hints, found = get_type_hints(holder), {}
    for each in fields(holder):
        if details := each.metadata.get("setting"):
            default = each.default if each.default_factory is MISSING else each.default_factory()
            described = {
                "name": each.name,
                "required": default is MISSING,
                "default": None if default is MISSING else default,
                **_describe_type(hints[each.name]),
            }
            found[each.name] = Setting(**{**described, **details})
    return found


def read_settings(holder: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments for `holder` among these values. What is null or absent is left to its default."""
    return {
        name: each.read(values[name])
        for name, each in settings_of(holder).items()
        if values.get(name) is not None
    }


def as_json(value: Any) -> Any:
    """A setting's value, as `Setting.read` takes it."""
    if isinstance(value, datetime):
        return value.isoformat()
    if is_dataclass(value):
        return {each.name: as_json(getattr(value, each.name)) for each in fields(value)}
    return value


def _describe_type(hint: Any) -> dict[str, Any]:
    nullable = get_origin(hint) in (Union, UnionType)
    if nullable:
        [hint] = (each for each in get_args(hint) if each is not NoneType)
    origin = get_origin(hint)
    if origin is Literal:
        return {"type": str, "nullable": nullable, "choices": get_args(hint)}
    if origin is list:
        return {"type": list, "nullable": nullable, "choices": get_args(get_args(hint)[0])}
    return {"type": origin or hint, "nullable": nullable}
