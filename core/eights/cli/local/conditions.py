"""From the settings that were typed to the conditions of a tournament on this machine."""

import secrets
from collections.abc import Mapping
from typing import Any

import click

from eights.arena.records import Clock
from eights.cli.common import terminal
from eights.cli.common.settings import flags_of
from eights.cli.local.pieces import Conditions
from eights.engine.rules import Rules, RulesError
from eights.engine.rulesets import RULESETS
from eights.formats import FORMATS, Format
from eights.formats.settings import settings_of
from eights.formats.terms import SETTINGS, formats_with

GAMES_PER_MATCH = 1000

_NEED_A_SERVER = ("ladder", "ends_at", "cooldown_seconds", "hide_results")

LOCAL_SETTINGS = (
    "format",
    *(name for name in SETTINGS if formats_with(name) and name not in _NEED_A_SERVER),
    *("ruleset", "rules", "move_time_ms", "time_bank_ms", "seed"),
)
"""Those that mean something without a server."""


def conditions_of(chosen: Mapping[str, Any]) -> Conditions:
    """Raises a usage error for settings that don't go together."""
    values = {name: SETTINGS[name].default for name in LOCAL_SETTINGS} | dict(chosen)
    format = _format(FORMATS[values["format"]], chosen)
    seed = secrets.token_hex(4) if values["seed"] is None else terminal.escape_controls(values["seed"])
    clock = Clock(values["move_time_ms"], values["time_bank_ms"])
    return Conditions(format, _rules(values["ruleset"], values["rules"], format.table_size), clock, seed)


def _format(kind: type[Format], chosen: Mapping[str, Any]) -> Format:
    values = dict(chosen)
    if "games_per_match" in values:
        values.setdefault(kind.games_setting, values.pop("games_per_match"))
    for name in values:
        if (owners := formats_with(name)) and name not in settings_of(kind):
            formats = " or ".join(owner.name for owner in owners)
            raise click.UsageError(f"{flags_of(name)[0]} goes with --format {formats}.")
    if "baselines" in values and not kind.has_baselines:
        raise click.UsageError(f"A {kind.title.lower()} has no baselines.")
    format = kind.from_json({"games_per_match": GAMES_PER_MATCH, **values})
    for name, problem in format.conflicts().items():
        raise click.BadParameter(problem, param_hint=flags_of(name)[0])
    return format


def _rules(ruleset: str, options: Mapping[str, Any], table_size: int) -> Rules:
    try:
        rules = RULESETS[ruleset].rules.with_options(options)
        rules.check_table(table_size)
    except RulesError as error:
        raise click.BadParameter(str(error), param_hint="--rules") from None
    return rules
