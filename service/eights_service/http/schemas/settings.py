"""The fields for a tournament's settings, derived from their declarations in `eights.formats`."""

from datetime import datetime
from functools import cache
from typing import Any

from marshmallow import fields

from eights.formats import FORMATS
from eights.formats.settings import Setting, settings_of
from eights.formats.terms import describe_setting, formats_with
from eights_service.http.schemas.fields import Boolean, Choice, Integer, Number, Schema, Text, Time
from eights_service.http.schemas.rules import DescribedBy, RuleOptionsSchema, RulesSchema


def filled(text: str) -> str:
    if not text.strip():
        raise ValueError("Must not be blank.")
    return text.strip()


def request_field(setting: Setting, *, required: bool) -> fields.Field[Any]:
    options = {"required": required, "allow_none": setting.nullable}
    return _field(setting, describe_setting(setting.name), bounded=True, **options)


def answer_field(setting: Setting, attribute: str) -> fields.Field[Any]:
    """Null where the tournament's format lacks the setting, as in `Terms.values`."""
    lacking = 0 < len(formats_with(setting.name)) < len(FORMATS)
    always = setting.type is bool or setting.name == "games_per_match"
    options = {"required": True, "allow_none": setting.nullable or (lacking and not always)}
    return _field(setting, setting.help, bounded=False, attribute=attribute, **options)


def _field(setting: Setting, description: str, *, bounded: bool, **options: Any) -> fields.Field[Any]:
    least, most = (setting.least, setting.most) if bounded else (None, None)
    described = {"metadata": {"description": description}, **options}
    if setting.name == "rules":
        return DescribedBy(RuleOptionsSchema if bounded else RulesSchema, **described)
    if setting.is_group:
        return fields.Nested(_nested_schema(setting.type), **described)
    if setting.type is list:
        return fields.List(Choice(setting.choices), **described)
    if setting.choices:
        return Choice(setting.choices, **described)
    if setting.type is str:
        clean = filled if setting.required else None
        return Text(
            min_length=int(least or 0), max_length=int(most) if most else None, clean=clean, **described
        )
    if setting.type in _NUMBERS:
        return _NUMBERS[setting.type](min=least, max=most, **described)  # type: ignore[no-any-return]
    return _PLAIN[setting.type](**described)  # type: ignore[no-any-return]


_NUMBERS: dict[type, Any] = {int: Integer, float: Number}
_PLAIN: dict[type, Any] = {bool: Boolean, datetime: Time, dict: fields.Dict}


@cache
def _nested_schema(holder: Any) -> Any:
    members = {
        name: _field(each, each.help, bounded=True, required=each.required, allow_none=each.nullable)
        for name, each in settings_of(holder).items()
    }
    return Schema.from_dict(members, name=f"{holder.__name__}Schema")
