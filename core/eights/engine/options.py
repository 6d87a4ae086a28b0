"""Checks on single options of the rules, each refusing with the field's name."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

from eights.engine.cards import parse_rank_or_card


class RulesError(ValueError):
    """Rules that can't be played. `field` is the option at fault, such as "effects.2.stacks"."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(field, reason)
        self.field = field
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.field}: {self.reason}"


def check_number(field: str, value: object, low: int, high: int, *, nullable: bool = False) -> None:
    if not (type(value) is int and low <= value <= high) and not (nullable and value is None):
        raise RulesError(field, f"must be a whole number from {low} to {high:,}" + ", or null" * nullable)


def check_flag(field: str, value: object) -> None:
    if not isinstance(value, bool):
        raise RulesError(field, "must be true or false")


def check_names(given: Mapping[str, Any], known: Collection[str], noun: str, prefix: str = "") -> None:
    for name in given:
        if name not in known:
            shown = _shown(name)
            close = get_close_matches(shown, known, n=1)
            hint = f"did you mean {close[0]}?" if close else f"the {noun}s are {', '.join(known)}"
            raise RulesError(prefix + shown, f"unknown {noun}; {hint}")


def by_rank_or_card(field: str, entries: object) -> dict[str, Any]:
    """`entries` with each key in its usual spelling."""
    if not isinstance(entries, Mapping):
        raise RulesError(field, "must be an object whose keys are ranks or cards")
    spelled: dict[str, Any] = {}
    for key, value in entries.items():
        try:
            name = parse_rank_or_card(key)
        except ValueError as error:
            raise RulesError(f"{field}.{_shown(key)}", str(error)) from None
        if name in spelled:
            raise RulesError(f"{field}.{name}", "is given twice, in different spellings")
        spelled[name] = value
    return spelled


def _shown(name: object) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in str(name)[:40])
