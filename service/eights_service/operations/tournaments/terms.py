"""From the fields that an organiser asks for to a tournament's terms: defaults, and fields that conflict."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from eights.engine.deals import new_seed
from eights.engine.rules import Rules, RulesError
from eights.engine.rulesets import RULESETS
from eights.formats import FORMATS, Format
from eights.formats.settings import as_json, settings_of
from eights.formats.terms import SETTINGS, Terms, formats_with
from eights.kinds import HOUSE, PUBLIC_KINDS
from eights_service.model.errors import Invalid
from eights_service.model.marking import Marking
from eights_service.operations.tournaments.sampling import MAX_GAME_MOVES, runs_too_long

Proposal = Mapping[str, Any]
"""A request to schedule or change a tournament: settings, `entrants` and `baselines`, each sound in itself.

None asks for the default.
"""

Request = dict[str, Any]
"""The settings given so far, as JSON. It is kept, for later changes to be applied to."""

_CLOCK_SKEW = timedelta(minutes=5)


def apply_changes(earlier: Request, proposal: Proposal, now: datetime) -> Request:
    """The request that results from a proposal. A new format drops the settings that it has no use for."""
    given = {
        name: as_json(_not_past(name, value, now) if isinstance(value, datetime) else value)
        for name, value in proposal.items()
        if name in SETTINGS
    }
    format = FORMATS[{**earlier, **given}.get("format", SETTINGS["format"].default)]
    if "games_per_match" in given:
        given.setdefault(format.games_setting, given.pop("games_per_match"))
    earlier = {name: value for name, value in earlier.items() if not _is_foreign(name, format)}
    return {name: value for name, value in {**earlier, **given}.items() if value is not None}


def resolve_settings(request: Request, now: datetime) -> Terms:
    """Fills in the defaults, a new seed among them. Raises Invalid for bad rules and fields that conflict."""
    terms = Terms(**Terms.arguments({"format": SETTINGS["format"].default, **request}))
    if errors := _conflicts(terms, request, now):
        raise Invalid(errors)
    return replace(
        terms,
        marking=_marking(terms),
        rules=_rules(terms.ruleset, terms.rules, terms.table_size).to_json(),
        allowed_kinds=[kind for kind in PUBLIC_KINDS if kind in (HOUSE.public_name, *terms.allowed_kinds)],
        starts_at=terms.starts_at or (None if terms.open and not terms.format.is_ladder else now),
        seed=terms.seed or new_seed(),
    )


def with_live_changes(terms: Terms, given: Request) -> Terms:
    """For one that has started. `given` may hold None, which asks for the default. Raises Invalid."""
    changed = Terms(**Terms.arguments(terms.to_json() | given))
    if errors := _foreign_settings(changed, given) | changed.format.conflicts():
        raise Invalid(errors)
    return replace(changed, marking=_marking(changed))


def _marking(terms: Terms) -> dict[str, Any] | None:
    return None if terms.marking is None else Marking.from_json(terms.marking).to_json()


def _not_past(name: str, time: datetime, now: datetime) -> datetime:
    # A client that means "now" may have a slow clock; an older time is a mistake in the date or the zone.
    if time < now - _CLOCK_SKEW:
        raise Invalid({name: f"This time has passed: it is now {now:%Y-%m-%d %H:%M} UTC."})
    return max(time, now)


def _is_foreign(name: str, format: type[Format]) -> bool:
    return name not in settings_of(Terms) and name not in settings_of(format)


def _foreign_settings(terms: Terms, request: Request) -> dict[str, str]:
    errors = {}
    for name, value in sorted(request.items()):
        if _is_foreign(name, type(terms.format)) and value is not False and value is not None:
            formats = " or a ".join(format.name for format in formats_with(name))
            errors[name] = f"Only a {formats} has this, and the format is {terms.format.name}."
    return errors


def _conflicts(terms: Terms, request: Request, now: datetime) -> dict[str, str]:
    errors = _foreign_settings(terms, request) | terms.format.conflicts()
    if terms.open and terms.seed:
        errors["seed"] = "An open tournament draws its own seed, since a chosen one might be guessed."
    if terms.open and terms.entrants_from:
        errors["open"] = "A final takes its entrants from entrants_from, so it can't be open."
    if terms.ends_at and terms.ends_at <= (terms.starts_at or now):
        errors.setdefault("ends_at", "A ladder must end after it starts.")
    return errors


def _rules(ruleset: str, options: Mapping[str, Any], seats: int) -> Rules:
    try:
        rules = RULESETS[ruleset].rules.with_options(options)
    except RulesError as error:
        raise Invalid({f"rules.{error.field}".removesuffix("."): error.reason}) from None
    try:
        rules.check_table(seats)
    except RulesError as error:
        # A change to either would mend it, and the request may have named only one.
        raise Invalid({f"rules.{error.field}": error.reason, "table_size": error.reason}) from None
    if runs_too_long(rules, seats):
        reason = (
            f"A sample game under these rules was not over after {MAX_GAME_MOVES:,} moves. "
            "Lower max_plays or target_score, or make cards cost more points."
        )
        raise Invalid({"rules.max_plays": reason, "rules.target_score": reason})
    return rules
