"""From the fields that an organiser asks for to a tournament's terms: defaults, and fields that conflict."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any, TypedDict

from eights.arena.records import Clock
from eights.engine.deals import new_seed
from eights.engine.rules import Rules, RulesError
from eights.engine.rulesets import RULESETS
from eights_service.model.errors import Invalid
from eights_service.operations.tournaments.sampling import MAX_GAME_MOVES, runs_too_long
from eights_service.store.tournaments import Format as Format
from eights_service.store.tournaments import Status as Status
from eights_service.store.tournaments import Terms as Terms
from eights_service.store.tournaments import Visibility as Visibility


class Proposal(TypedDict, total=False):
    """A request to schedule or change a tournament, each field sound in itself. None asks for the default."""

    name: str
    entrants: list[str]
    baselines: list[str]
    format: Format
    table_size: int
    games_per_match: int
    matches_per_entrant: int | None
    max_games: int
    margin: float
    alpha: float
    ruleset: str
    rules: dict[str, Any]
    move_time_ms: int
    time_bank_ms: int
    allowed_kinds: list[str]
    visibility: Visibility
    open: bool
    entries_per_player: int
    starts_at: datetime | None
    seed: str | None


# The fields given so far, but for the bots, as JSON: what is kept for a later change to be laid over.
Request = dict[str, Any]

KINDS = ("house", "uploaded", "http")
DEFAULTS: Mapping[str, Any] = {
    "format": "round_robin",
    "table_size": 2,
    "ruleset": "classic",
    "rules": {},
    "move_time_ms": Clock().move_time_ms,
    "time_bank_ms": Clock().time_bank_ms,
    "allowed_kinds": KINDS,
    "visibility": "public",
    "open": False,
    "entries_per_player": 1,
}
# The fields that only some formats have, with their defaults.
FORMAT_DEFAULTS: Mapping[str, Mapping[str, Any]] = {
    "round_robin": {"games_per_match": 100, "matches_per_entrant": None},
    "gauntlet": {"games_per_match": 2000},
    "duel": {"max_games": 20_000, "margin": 0.02, "alpha": 0.05},
}
_CLOCK_SKEW = timedelta(minutes=5)


def apply_changes(earlier: Request, proposal: Proposal, now: datetime) -> Request:
    """The request that results from a proposal. A new format drops the fields that it has no use for."""
    given: Request = {key: value for key, value in proposal.items() if key not in ("entrants", "baselines")}
    if starts_at := proposal.get("starts_at"):
        # A client that means "now" may have a slow clock; an older time is a mistake in the date or the zone.
        if starts_at < now - _CLOCK_SKEW:
            raise Invalid({"starts_at": f"This time has passed: it is now {now:%Y-%m-%d %H:%M} UTC."})
        given["starts_at"] = max(starts_at, now).isoformat()
    if {**earlier, **given}.get("format") == "duel" and "games_per_match" in given:
        given.setdefault("max_games", given.pop("games_per_match"))  # A duel is one match.
    if "format" in given:
        earlier = {
            key: value for key, value in earlier.items() if key not in _foreign_fields(given["format"])
        }
    return {key: value for key, value in {**earlier, **given}.items() if value is not None}


def resolve_settings(request: Request, now: datetime) -> Terms:
    """Fills in the defaults, a new seed among them. Raises Invalid for bad rules and fields that conflict."""
    values = {**DEFAULTS, **request}
    if errors := _conflicts(values):
        raise Invalid(errors)
    values = {**FORMAT_DEFAULTS[values["format"]], **values}
    seats, duel = values["table_size"], values["format"] == "duel"
    games = values["max_games" if duel else "games_per_match"]
    games += -games % seats
    default_start = None if values["open"] else now
    return Terms(
        name=values["name"],
        format=values["format"],
        table_size=seats,
        games_per_match=games,
        matches_per_entrant=values.get("matches_per_entrant"),
        max_games=games if duel else None,
        margin=values.get("margin"),
        alpha=values.get("alpha"),
        ruleset=values["ruleset"],
        rules_json=_rules(values["ruleset"], values["rules"], seats).to_json(),
        move_time_ms=values["move_time_ms"],
        time_bank_ms=values["time_bank_ms"],
        allowed_kinds=[kind for kind in KINDS if kind == "house" or kind in values["allowed_kinds"]],
        visibility=values["visibility"],
        open=values["open"],
        entries_per_player=values["entries_per_player"],
        starts_at=datetime.fromisoformat(values["starts_at"]) if "starts_at" in values else default_start,
        seed=values.get("seed") or new_seed(),
    )


def _foreign_fields(format: str) -> set[str]:
    return {field for fields in FORMAT_DEFAULTS.values() for field in fields} - set(FORMAT_DEFAULTS[format])


def _conflicts(values: Request) -> dict[str, str]:
    errors = {}
    for field in sorted(_foreign_fields(values["format"]) & set(values)):
        formats = " or a ".join(name for name, own in FORMAT_DEFAULTS.items() if field in own)
        errors[field] = f"Only a {formats} has this, and the format is {values['format']}."
    if values["format"] == "duel" and values["table_size"] != 2:
        errors["table_size"] = "A duel has two seats."
    if values["open"] and "seed" in values:
        errors["seed"] = "An open tournament draws its own seed, since a chosen one might be guessed."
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
