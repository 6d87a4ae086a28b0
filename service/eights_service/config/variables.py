"""Reads a dataclass from environment variables, with marshmallow.

A field is declared once, as `port: Annotated[int, whole_number(0, 65535)] = 8808`. The libraries made for
this would add little: environs wraps these same marshmallow fields and reads only `os.environ`, and
pydantic-settings takes each process twice as long to import and needs a compiled wheel.
"""

import dataclasses
import ipaddress
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from marshmallow import ValidationError, fields, validate

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

_LARGEST = 2**62
_UNPREFIXED = ("database_url", "redis_url")


class SettingsError(ValueError):
    """A setting cannot be used. The message names the variable, and never repeats a secret."""


@dataclasses.dataclass(frozen=True, slots=True)
class Reader:
    """How a variable's text becomes a value."""

    field: fields.Field[Any]
    rule: str
    """Completes "NAME must ..." for refused text. It may quote `{text}` and the field's `{reason}`."""


def variable_name(field: str) -> str:
    """The environment variable that sets a field."""
    return field.upper() if field in _UNPREFIXED else f"EIGHTS_{field.upper()}"


def readers_of(declared: type, otherwise: Reader | None = None) -> dict[str, Reader]:
    """The reader of each field of a dataclass: the one in its annotation, or else `otherwise`, if given."""
    found = {
        field.name: getattr(field.type, "__metadata__", [otherwise])[0]
        for field in dataclasses.fields(declared)
    }
    return {name: reader for name, reader in found.items() if reader}


def read_variables(readers: Mapping[str, Reader], environ: Mapping[str, str]) -> dict[str, Any]:
    """The value of each field whose variable is set and not empty. Raises SettingsError."""
    values = {}
    for name, reader in readers.items():
        if text := environ.get(variable_name(name), "").strip():
            try:
                values[name] = reader.field.deserialize(text)
            except ValidationError as error:
                rule = reader.rule.format(text=text, reason=" ".join(error.messages))
                raise SettingsError(f"{variable_name(name)} must {rule}.") from None
    return values


def whole_number(least: int, most: int = _LARGEST) -> Reader:
    span = f"of at least {least}" if most == _LARGEST else f"from {least} to {most}"
    field = fields.Integer(validate=validate.Range(least, most))
    return Reader(field, f"be a whole number {span}, not {{text!r}}")


def one_of(*choices: str) -> Reader:
    field = fields.String(pre_load=str.lower, validate=validate.OneOf(choices))
    return Reader(field, f"be one of {', '.join(choices)}, not {{text!r}}")


def matching(pattern: str, rule: str) -> Reader:
    return Reader(fields.String(validate=validate.Regexp(rf"(?:{pattern})\Z")), rule)


def parsed_by(parse: Callable[[str], object], rule: str) -> Reader:
    """`parse` refuses text by raising ValueError."""

    def deserialize(text: str) -> object:
        try:
            return parse(text)
        except ValueError as error:
            raise ValidationError(str(error)) from None

    return Reader(fields.Function(deserialize=deserialize), rule)


def _networks(text: str) -> tuple[Network, ...]:
    if text.lower() == "none":
        return ()
    return tuple(ipaddress.ip_network(part, strict=False) for part in text.replace(",", " ").split())


POSITIVE_NUMBER = Reader(
    fields.Float(validate=validate.Range(0, min_inclusive=False)), "be a number above 0, not {text!r}"
)
TRUE_OR_FALSE = Reader(
    fields.Boolean(pre_load=str.lower, truthy={"true", "yes", "on", "1"}, falsy={"false", "no", "off", "0"}),
    "be true or false, not {text!r}",
)
FOLDER = parsed_by(lambda text: Path(text).expanduser().absolute(), "be a folder, not {text!r}")
HOST = parsed_by(lambda text: text.strip("[]"), "be a host, not {text!r}")
NETWORKS = parsed_by(_networks, "list networks such as 10.0.0.0/8, with commas between: {reason}")
