"""A tournament's terms: the settings that every format has, beside the format and its own."""

# ruff: noqa: RUF009 (`setting` makes a dataclass field)

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, Final, Literal

from eights.arena.records import Clock
from eights.engine.rules import Rules
from eights.engine.rulesets import RULESETS
from eights.formats import FORMATS, Format
from eights.formats.settings import Setting, as_json, read_settings, setting, settings_of
from eights.kinds import PUBLIC_KINDS, PublicKind


@dataclass(frozen=True, kw_only=True)
class EntrantsFrom:
    tournament: str = setting("Tournament", "Its id.", least=1, most=100)
    top: int | None = setting("Top", "How many qualify. Without it, all do.", None, least=1, most=1_000_000)


@dataclass(frozen=True, kw_only=True, repr=False)
class Terms:
    """What the organiser settles, with every default filled in. It has no repr, as it holds the seed."""

    name: str = setting("Name", "Free text.", least=1, most=200)
    format: Format = setting("Format", "Who meets whom.", "round_robin", type=str, choices=tuple(FORMATS))
    ruleset: str = setting(
        "Ruleset", "A named set of rules.", "classic", choices=tuple(RULESETS), inherited=True
    )
    rules: dict[str, Any] = setting(
        "Changes to the ruleset",
        "Options over the ruleset. An answer has them all.",
        {},
        advanced=True,
        inherited=True,
    )
    move_time_ms: int = setting(
        "Time for a move (ms)",
        "The time for a move.",
        Clock().move_time_ms,
        least=1,
        most=600_000,
        inherited=True,
        advanced=True,
    )
    time_bank_ms: int = setting(
        "Time bank for a game (ms)",
        "A game's bank for overruns.",
        Clock().time_bank_ms,
        least=0,
        most=3_600_000,
        inherited=True,
        advanced=True,
    )
    allowed_kinds: list[PublicKind] = setting(
        "Kinds of bot", "House bots are always allowed.", list(PUBLIC_KINDS), advanced=True
    )
    visibility: Literal["public", "private"] = setting(
        "Results",
        "In a private one a player sees only their own results.",
        "public",
        advanced=True,
        inherited=True,
    )
    open: bool = setting(
        "Open", "Players may enter their own bots until the start, or while a ladder runs.", False
    )
    entries_per_player: int = setting(
        "Entries for each player",
        "How many bots a player may enter in an open one.",
        1,
        least=1,
        most=1000,
        advanced=True,
    )
    starts_at: datetime | None = setting(
        "Starts at",
        "When play begins. Without it that is now; an open one that is no ladder waits to be started.",
        None,
    )
    entrants_from: EntrantsFrom | None = setting(
        "Entrants from",
        "Makes it a final, which waits for that tournament and takes the same versions, in rank order.",
        None,
        advanced=True,
    )
    group: str | None = setting(
        "Group",
        "The id of the group whose members alone see it and enter it.",
        None,
        least=1,
        most=100,
        inherited=True,
    )
    marking: dict[str, Any] | None = setting(
        "Marking",
        'How a win rate becomes a score: {"scale": [[0.4, 10], [0.6, 20]], "missing": 0} is straight between '
        "the points and flat outside them, and gives 0 to whoever has nothing that played.",
        None,
        advanced=True,
        live=True,
        inherited=True,
    )
    seed: str = setting(
        "Seed",
        "To repeat a tournament. Without it a secret one is drawn. Refused for an open one.",
        None,
        nullable=True,
        least=1,
        most=1000,
        advanced=True,
    )

    @staticmethod
    def arguments(values: Mapping[str, Any]) -> dict[str, Any]:
        """For Terms, from a tournament's settings as JSON. Raises KeyError for a format that is unknown."""

        # ruff: noqa: RUF009 (`setting` makes a dataclass field)
        return {**read_settings(Terms, values), "format": FORMATS[values["format"]].from_json(values)}

    @cached_property
    def values(self) -> dict[str, Any]:
        """Every setting by name, the seed too. Another format's is None, or False if it is a flag."""
        return {
            **{name: False if each.type is bool else None for name, each in SETTINGS.items()},
            **{name: getattr(self, name) for name in settings_of(Terms)},
            **{name: getattr(self.format, name) for name in settings_of(type(self.format))},
            "format": self.format.name,
            "games_per_match": self.format.match_games,
        }

    def to_json(self) -> dict[str, Any]:
        return {name: as_json(value) for name, value in self.values.items()}

    @cached_property
    def game_rules(self) -> Rules:
        return _rules_of(json.dumps(self.rules))

    @property
    def clock(self) -> Clock:
        return Clock(self.move_time_ms, self.time_bank_ms)

    @property
    def ends_at(self) -> datetime | None:
        """Only a ladder has one."""
        ends_at: datetime | None = self.values["ends_at"]
        return ends_at

    @property
    def table_size(self) -> int:
        return self.format.table_size


def formats_with(name: str) -> dict[type[Format], Setting]:
    """The formats that have this setting, each with its own default. Empty for one of Terms."""
    return {format: settings_of(format)[name] for format in FORMATS.values() if name in settings_of(format)}


def describe_setting(name: str) -> str:
    """Its help, with the formats that have it and its defaults."""
    own, formats = SETTINGS[name], formats_with(name)
    sentences = [own.help]
    if 0 < len(formats) < len(FORMATS):
        sentences.append(f"In a {' or a '.join(format.title.lower() for format in formats)}.")
    if own.default is not None and own.type in (int, float, str):
        others = [
            f", and in a {format.title.lower()} {each.default}"
            for format, each in formats.items()
            if each.default != own.default
        ]
        sentences.append(f"By default {own.default}{''.join(others)}.")
    return " ".join(sentences)


def _all_settings() -> dict[str, Setting]:
    found = dict(settings_of(Terms))
    for format in FORMATS.values():
        found |= {name: each for name, each in settings_of(format).items() if name not in found}
    return found


SETTINGS: Final = _all_settings()
"""Every setting by name: those of Terms, then the formats'."""


@lru_cache(maxsize=64)
def _rules_of(text: str) -> Rules:
    """A worker reads a tournament for every piece, and a `Rules` is slow to make and to use at first."""
    return Rules.from_json(json.loads(text))
