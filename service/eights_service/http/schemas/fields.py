"""The base schema and fields that accept only what their description says, and what Postgres can store."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

import marshmallow
from marshmallow import ValidationError, fields, validate

from eights_service.model.errors import Invalid

MAX_INTEGER = 2**31 - 1
MAX_ID = 2**63 - 1

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(?P<offset>Z|[+-]\d\d:\d\d)?", re.ASCII)


class FormValue(str):
    """Text from a query string or a form, where a number or a boolean has no other way to be written."""

    __slots__ = ()


class Schema(marshmallow.Schema):
    """Refuses unknown fields by name."""

    error_messages = {"type": "Must be a JSON object."}  # noqa: RUF012

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        known = ", ".join(self.load_fields) or "none"
        self.error_messages = {**self.error_messages, "unknown": f"Unknown field. The fields are: {known}."}


def load(schema: marshmallow.Schema, data: object) -> Any:
    """Check and convert `data`, or raise Invalid with a message for each wrong field."""
    try:
        return schema.load(data)  # type: ignore[arg-type]
    except ValidationError as error:
        raise as_refusal(error.messages) from None


def as_refusal(messages: object) -> Invalid:
    """The refusal that says what a ValidationError's messages do."""
    return Invalid(dict(_by_field(messages, "")))


def _by_field(messages: Any, field: str) -> Iterator[tuple[str, str]]:
    if isinstance(messages, Mapping):
        for key, inner in messages.items():
            yield from _by_field(
                inner, field if key == "_schema" else f"{field}.{key}" if field else str(key)
            )
    else:
        yield field or "body", messages if isinstance(messages, str) else " ".join(map(str, messages))


def unstorable(text: str) -> str | None:
    """Why Postgres could not hold this text, if it could not."""
    found = _UNSTORABLE.search(text)
    if found is None:
        return None
    return "Must not hold a NUL character." if found[0] == "\x00" else "Must not hold a lone surrogate."


def _described(description: str | None, options: dict[str, Any], **keywords: Any) -> dict[str, Any]:
    metadata = {**keywords, **options.get("metadata", {})}
    if description:
        metadata["description"] = description
    return {**options, "metadata": metadata}


class Text(fields.String):
    """Text of a bounded length. `clean` may normalise it, or refuse it with a ValueError."""

    def __init__(
        self,
        description: str | None = None,
        *,
        min_length: int = 0,
        max_length: int | None = None,
        clean: Callable[[str], str] | None = None,
        **options: Any,
    ) -> None:
        if min_length or max_length:
            options.setdefault("validate", validate.Length(min_length or None, max_length))
        super().__init__(**_described(description, options))
        self._clean = clean

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> str:
        text = str(super()._deserialize(value, attr, data, **kwargs))
        if reason := unstorable(text):
            raise ValidationError(reason)
        try:
            return self._clean(text) if self._clean else text
        except ValueError as error:
            raise ValidationError(str(error)) from None


class Choice(Text):
    """One of a few words."""

    def __init__(self, choices: Iterable[str], description: str | None = None, **options: Any) -> None:
        super().__init__(description, validate=validate.OneOf([str(choice) for choice in choices]), **options)


class Integer(fields.Integer):
    """A whole number. One that is read from a request should state its bounds; it never passes 64 bits."""

    def __init__(
        self,
        description: str | None = None,
        *,
        min: int | None = None,
        max: int | None = None,
        **options: Any,
    ) -> None:
        if min is not None or max is not None:
            options.setdefault("validate", validate.Range(min, MAX_INTEGER if max is None else max))
        super().__init__(**_described(description, options))

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> int:
        written = isinstance(value, FormValue) and re.fullmatch(r"-?[0-9]{1,20}", value)
        if not (written or type(value) is int or (type(value) is float and value.is_integer())):
            raise ValidationError("Must be a whole number.")
        if abs(int(value)) > MAX_ID:
            raise ValidationError("The number is too large.")
        return int(value)


class Number(fields.Float):
    """A finite number."""

    def __init__(
        self,
        description: str | None = None,
        *,
        min: float | None = None,
        max: float | None = None,
        **options: Any,
    ) -> None:
        if min is not None or max is not None:
            options.setdefault("validate", validate.Range(min, max))
        super().__init__(**_described(description, options))

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> float:
        written = isinstance(value, FormValue) and re.fullmatch(r"-?[0-9.]+([eE][-+]?[0-9]+)?", value)
        try:
            number = float(value) if written or type(value) in (int, float) else math.nan
        except (ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number):
            raise ValidationError("Must be a number.")
        return number


class Boolean(fields.Boolean):
    """True or false."""

    def __init__(self, description: str | None = None, **options: Any) -> None:
        super().__init__(**_described(description, options))

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> bool:
        if isinstance(value, FormValue) and value.lower() in ("true", "false"):
            return value.lower() == "true"
        if not isinstance(value, bool):
            raise ValidationError("Must be true or false.")
        return value


class Time(fields.DateTime):
    """An RFC 3339 time, which must have an offset. Written in UTC."""

    def __init__(self, description: str | None = None, **options: Any) -> None:
        super().__init__(**_described(description, options))

    def _serialize(self, value: datetime | None, attr: str | None, obj: Any, **kwargs: Any) -> str | None:
        return None if value is None else value.astimezone(UTC).isoformat().replace("+00:00", "Z")

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> datetime:
        match = _RFC_3339.fullmatch(value.upper()) if isinstance(value, str) else None
        if match is None:
            raise ValidationError("Must be an RFC 3339 time, such as 2030-05-01T17:00:00+02:00.")
        if match["offset"] is None:
            raise ValidationError(
                f"The time has no offset. Add Z for UTC, or your own, as in {match[0]}+02:00."
            )
        try:
            time = datetime.fromisoformat(match[0]).astimezone(UTC)
        except (ValueError, OverflowError):
            raise ValidationError("There is no such date or time.") from None
        # Postgres hands a time back in its own zone, where the ends of the calendar would not fit a datetime.
        if not 1970 <= time.year < 9999:
            raise ValidationError("The year must be from 1970 to 9998.")
        return time
