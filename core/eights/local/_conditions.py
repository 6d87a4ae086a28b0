"""From the settings that were chosen to the conditions of a tournament on this machine."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from eights.arena.records import Clock
from eights.engine.rules import Rules
from eights.formats import FORMATS, Format
from eights.formats.settings import Setting, settings_of
from eights.formats.terms import SETTINGS, formats_with

T = TypeVar("T")

GAMES_PER_MATCH = 1000

_NEED_A_SERVER = ("ladder", "ends_at", "cooldown_seconds", "hide_results")

LOCAL_SETTINGS = (
    "format",
    *(name for name in SETTINGS if formats_with(name) and name not in _NEED_A_SERVER),
    *("move_time_ms", "time_bank_ms", "seed"),
)
"""Those that mean something without a server, apart from the rules."""


class SettingError(ValueError):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(name, problem)
        self.name = name
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.name}: {self.problem}"


@dataclass(frozen=True)
class Conditions:
    """What all of a tournament's games are played under."""

    format: Format
    rules: Rules
    clock: Clock
    seed: str


def conditions_of(chosen: Mapping[str, Any], rules: Rules) -> Conditions:
    """`chosen` are among LOCAL_SETTINGS. Raises SettingError, or RulesError for too large a table."""
    for name, value in chosen.items():
        _check(SETTINGS[name], value)
    values = {name: SETTINGS[name].default for name in LOCAL_SETTINGS} | dict(chosen)
    format = _format(FORMATS[values["format"]], chosen)
    rules.check_table(format.table_size)
    seed = secrets.token_hex(4) if values["seed"] is None else values["seed"]
    return Conditions(format, rules, Clock(values["move_time_ms"], values["time_bank_ms"]), seed)


def fill_table(
    format: Format, entrants: Sequence[T], baselines: Sequence[T], filler: T
) -> tuple[list[T], list[T]]:
    """The entrants and baselines, with `filler` in the seats that would be empty. Raises SettingError."""
    if baselines and not format.has_baselines:
        raise SettingError("baselines", f"A {format.title.lower()} has no baselines.")
    if format.has_baselines:
        baselines = [*baselines, *[filler] * (format.table_size - 1 - len(baselines))]
    else:
        entrants = [*entrants, *[filler] * (format.table_size - len(entrants))]
    for name, problem in format.excess(len(entrants)).items():
        raise SettingError(name, problem)
    return list(entrants), list(baselines)


def _check(setting: Setting, value: Any) -> None:
    if setting.choices and value not in setting.choices:
        raise SettingError(setting.name, f"It is one of {', '.join(setting.choices)}.")
    if setting.type in (int, float):
        least, most = setting.least or 0, setting.most or float("inf")
        if not (isinstance(value, int | setting.type) and least <= value <= most):
            kind = "whole number" if setting.type is int else "number"
            raise SettingError(setting.name, f"It is a {kind} from {least:,} to {most:,}.")


def _format(kind: type[Format], chosen: Mapping[str, Any]) -> Format:
    values = dict(chosen)
    if "games_per_match" in values:
        values.setdefault(kind.games_setting, values.pop("games_per_match"))
    for name in values:
        if (owners := formats_with(name)) and name not in settings_of(kind):
            raise SettingError(name, f"It goes with the format {' or '.join(each.name for each in owners)}.")
    format = kind.from_json({"games_per_match": GAMES_PER_MATCH, **values})
    for name, problem in format.conflicts().items():
        raise SettingError(name, problem)
    return format


def format_for(chosen: str | None, baselines: Sequence[object]) -> str:
    """Baselines alone choose the format that has them."""
    fitting = (name for name, format in FORMATS.items() if format.has_baselines or not baselines)
    return chosen or next(fitting)
