"""A tournament's settings as a form's fields, and in words. Both follow from their declarations."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from eights.formats import FORMATS, Format
from eights.formats.settings import Setting, settings_of
from eights.formats.terms import SETTINGS, Terms, formats_with
from eights.kinds import KINDS
from eights_service.model.users import User
from eights_service.operations.access import OPEN_ENTRIES, RUN_A_GROUP, Permission, may

LAID_OUT_BY_HAND = ("name", "format", "ruleset")
SOURCE = "entrants_from.tournament"
_NEEDS: dict[str, Permission[None]] = {
    "open": OPEN_ENTRIES,
    "entries_per_player": OPEN_ENTRIES,
    "group": RUN_A_GROUP,
    "marking": RUN_A_GROUP,
}
_CONTROLS = {bool: "tick", list: "ticks", dict: "json", datetime: "time", int: "numeric", float: "decimal"}
_MOST_NUMBERS_TO_CHOOSE_FROM = 8


@dataclass(frozen=True, slots=True)
class Field:
    """One control. Its name is dotted if the setting belongs to a group."""

    name: str
    setting: Setting
    formats: tuple[type[Format], ...]
    """Those that let it be set."""
    advanced: bool
    group: Setting | None = None

    @property
    def label(self) -> str:
        return f"{self.group.label}: {self.setting.label.lower()}" if self.group else self.setting.label

    @property
    def control(self) -> str:
        if self.options and self.setting.type is not list:
            return "select"
        if self.setting.type is list and not self.options:
            return "json"
        return _CONTROLS.get(self.setting.type, "text")

    @property
    def options(self) -> list[tuple[str, str]]:
        setting = self.setting
        if setting.type is int and setting.default and setting.least and setting.most:
            numbers = range(int(setting.least), int(setting.most) + 1)
            return (
                [(str(each),) * 2 for each in numbers] if len(numbers) <= _MOST_NUMBERS_TO_CHOOSE_FROM else []
            )
        return [(choice, _choice_in_words(choice)) for choice in setting.choices]

    @property
    def only(self) -> str | None:
        """The names of its formats, unless it has them all."""
        return " ".join(each.name for each in self.formats) if len(self.formats) < len(FORMATS) else None

    @property
    def hint(self) -> str:
        others = [
            f"in a {format.title.lower()} {own.default:,}"
            for format, own in formats_with(self.name).items()
            if own.default != self.setting.default and own.default is not None
        ]
        defaults = f" Left empty, {self.setting.default}; {', '.join(others)}." if others else ""
        purpose = f" {self.group.help}" if self.group and self.setting.required else ""
        return self.setting.help + defaults + purpose

    @property
    def placeholder(self) -> object:
        """Its default, where that is the same in every format."""
        same = all(own.default == self.setting.default for own in formats_with(self.name).values())
        return self.setting.default if same else None


def _fields() -> Iterator[Field]:
    # A format's own come first, as they are what most organisers came to set.
    for name, setting in sorted(SETTINGS.items(), key=lambda item: not formats_with(item[0])):
        having = formats_with(name) or FORMATS.values()
        formats = tuple(each for each in having if not (name == "table_size" and each.seats))
        members = settings_of(setting.type) if setting.is_group else {}
        for member in members.values():
            yield Field(f"{name}.{member.name}", member, formats, setting.advanced, setting)
        if not members:
            yield Field(name, setting, formats, setting.advanced)


FIELDS = tuple(_fields())


def fields_for(user: User) -> list[Field]:
    """Those that the form lays out by itself, if this user may set them."""
    return [
        each
        for each in FIELDS
        if each.name not in LAID_OUT_BY_HAND
        and ((needs := _NEEDS.get(each.name.partition(".")[0])) is None or may(user, needs))
    ]


def first_values(*, final: bool = False) -> dict[str, Any]:
    """What is chosen on a new form."""
    return {
        each.name: each.setting.default
        for each in FIELDS
        if each.options and each.setting.default and not (final and each.setting.inherited)
    }


def in_words(terms: Terms) -> list[tuple[str, object]]:
    """Each setting that has a value, by its label, but for the seed and what a page's heading says."""
    values: dict[str, object] = {
        name: _value_in_words(terms.values[name], setting)
        for name, setting in (settings_of(type(terms.format)) | settings_of(Terms)).items()
        if name not in ("seed", "rules", "group", *LAID_OUT_BY_HAND)
        and terms.values[name] is not None
        and terms.values[name] is not False
    }
    if test := terms.format.stopping_test:
        values |= {
            "margin": f"Level within {test.margin:.1%} of an even split",
            "alpha": f"{100 * test.alpha:g}%",
        }
    if marking := terms.marking:
        points = (f"{100 * rate:g}% of the games scores {score:g}" for rate, score in marking["scale"])
        values["marking"] = f"Winning {', '.join(points)}"
    return [
        ("Format", terms.format.title),
        *((SETTINGS[name].label, value) for name, value in values.items()),
    ]


def _value_in_words(value: Any, setting: Setting) -> object:
    if setting.is_group:
        members = ((each, getattr(value, name)) for name, each in settings_of(setting.type).items())
        return "; ".join(
            f"{each.label}: {_value_in_words(own, each)}" for each, own in members if own is not None
        )
    if setting.choices:
        return ", ".join(map(_choice_in_words, value if setting.type is list else [value]))
    if setting.type is bool:
        return "Yes" if value else "No"
    if setting.type in (list, dict):
        return json.dumps(value)
    return f"{value:,}" if setting.type is int else value


def _choice_in_words(choice: str) -> str:
    return KINDS[choice].title if choice in KINDS else choice.replace("_", " ").capitalize()
