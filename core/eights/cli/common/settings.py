"""The options for a tournament's settings, derived from their declarations in `eights.formats`.

A setting's option is its name with dashes, and its value reaches the command under the setting's name.
"""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any

import click

from eights.cli.common.json_objects import read_json_object, read_rule_options
from eights.cli.common.times import read_time
from eights.formats import FORMATS
from eights.formats.settings import Setting
from eights.formats.terms import SETTINGS, describe_setting

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

_FLAGS = {
    "games_per_match": ["--games"],
    "allowed_kinds": ["--allow"],
    "visibility": ["--private"],
    "entrants_from": ["--from", "--entrants-from"],
}
_DETAILS: dict[str, dict[str, Any]] = {
    "name": {"help": "Free text. By default the entrants' names."},
    "games_per_match": {"help": f"Games in each match. {describe_setting('games_per_match')}"},
    "ruleset": {"metavar": "NAME", "help": "See `eights rulesets`. By default classic."},
    "rules": {"type": read_rule_options, "help": "Options over the ruleset."},
    "allowed_kinds": {"help": "Admit only bots of this kind, and house bots; may be repeated."},
    "visibility": {"type": None, "flag_value": "private", "help": "Players see only their own results."},
    "starts_at": {"help": 'When play begins, as in "2031-05-30 17:00" (local time), or +7d.'},
    "group": {"help": "The name or id of the group whose members alone see it and enter it."},
    "marking": {"help": "How a win rate becomes a score, as JSON. `eights marking` is shorter."},
    "entrants_from": {
        "type": lambda id: {"tournament": id},
        "metavar": "TOURNAMENT",
        "help": "Hold that tournament's final: wait for it, and take the same versions in rank order.",
    },
}

baseline_option = click.option(
    "--baseline", "baselines", multiple=True, help="A bot that all play in a gauntlet; may be repeated."
)


deadline_option = click.option(
    "--deadline",
    type=read_time,
    metavar="TIME",
    help="When entries close: --starts-at, or a ladder's --ends-at.",
)
top_option = click.option("--top", type=int, help="With --from, how many qualify. By default all do.")


def setting_options(names: Iterable[str], **helps: str) -> Decorator:
    """An option for each of these settings. Whatever takes the values checks their bounds."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for name in reversed(list(names)):
            details = {"help": describe_setting(name), **_reading(SETTINGS[name])}
            details |= _DETAILS.get(name, {}) | ({"help": helps[name]} if name in helps else {})
            command = click.option(*flags_of(name), name, **details)(command)
        return command

    return decorate


def flags_of(name: str) -> list[str]:
    return _FLAGS.get(name, [f"--{name.replace('_', '-')}"])


def chosen_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that were typed, as the API names them. Baselines alone choose the format that has them."""
    chosen = {name: value for name, value in options.items() if value not in (None, ())}
    if "deadline" in chosen:
        meant = "ends_at" if chosen.get("ladder") else "starts_at"
        if meant in chosen:
            raise click.UsageError(f"Here --deadline means {flags_of(meant)[0]}. Give one of them.")
        chosen[meant] = chosen.pop("deadline")
    if "top" in chosen:
        if "entrants_from" not in chosen:
            raise click.UsageError("--top goes with --from.")
        chosen["entrants_from"] |= {"top": chosen.pop("top")}
    if "baselines" in chosen:
        chosen.setdefault("format", next(name for name, format in FORMATS.items() if format.has_baselines))
    return chosen


def _reading(setting: Setting) -> dict[str, Any]:
    if setting.type is bool:
        return {"is_flag": True, "default": None}
    if setting.choices:
        return {"type": click.Choice(setting.choices, case_sensitive=False), "multiple": setting.type is list}
    if setting.type is datetime:
        return {"type": read_time, "metavar": "TIME"}
    if setting.type is dict or setting.is_group:
        return {"type": read_json_object, "metavar": "JSON|FILE"}
    return {"type": setting.type}
