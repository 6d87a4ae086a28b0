"""Tournaments, entrants and matches, as they are sent and shown."""

from typing import Any, get_args

from marshmallow import fields

from eights.engine.rulesets import RULESETS
from eights_service.http.schemas.fields import Boolean, Choice, Integer, Number, Schema, Text, Time
from eights_service.operations.tournaments.terms import (
    DEFAULTS,
    FORMAT_DEFAULTS,
    KINDS,
    Format,
    Status,
    Visibility,
)

STATUSES = get_args(Status)

_MAX_GAMES = 1_000_000_000
_DUEL = FORMAT_DEFAULTS["duel"]


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("Must not be blank.")
    return text.strip()


def _name(**options: Any) -> Text:
    return Text("Free text.", min_length=1, max_length=200, clean=_filled, **options)


def _bot(**options: Any) -> Text:
    return Text("A bot's name, or `name@2` for a version.", min_length=1, max_length=200, **options)


def _list(item: fields.Field[Any], description: str, **options: Any) -> fields.List[Any]:
    return fields.List(item, metadata={"description": description}, **options)


def _nested(schema: type[Schema], description: str) -> fields.List[Any]:
    return _list(fields.Nested(schema), description, required=True)


class TournamentChangeSchema(Schema):
    name = _name()
    entrants = _list(_bot(), "A bare name is pinned at the start to its newest good version.")
    format = Choice(get_args(Format), f"By default {DEFAULTS['format']}.")
    baselines = _list(_bot(), "In a gauntlet, the bots that every entrant plays.")
    table_size = Integer(f"Seats at a table; by default {DEFAULTS['table_size']}.", min=2, max=8)
    games_per_match = Integer(
        "Rounded up to a multiple of `table_size`."
        f" By default {FORMAT_DEFAULTS['round_robin']['games_per_match']},"
        f" and in a gauntlet {FORMAT_DEFAULTS['gauntlet']['games_per_match']}.",
        min=1,
        max=_MAX_GAMES,
    )
    matches_per_entrant = Integer(
        "In a round robin, play about this many balanced tables each, rather than every combination.",
        min=1,
        max=10_000,
        allow_none=True,
    )
    max_games = Integer(f"Where a duel gives up; by default {_DUEL['max_games']}.", min=1, max=_MAX_GAMES)
    margin = Number(
        f"In a duel, a win rate this close to 0.5 is level; by default {_DUEL['margin']}.", min=0.001, max=0.4
    )
    alpha = Number(
        f"A duel's chance of a wrong verdict; by default {_DUEL['alpha']}.", min=0.000001, max=0.25
    )
    ruleset = Choice(RULESETS, f"By default {DEFAULTS['ruleset']}.")
    rules = fields.Dict(metadata={"description": "Options over the ruleset."})
    move_time_ms = Integer(f"The time for a move; by default {DEFAULTS['move_time_ms']}.", min=1, max=600_000)
    time_bank_ms = Integer(
        f"A game's bank for overruns; by default {DEFAULTS['time_bank_ms']}.", min=0, max=3_600_000
    )
    allowed_kinds = _list(Choice(KINDS), "By default all. House bots are always allowed.")
    visibility = Choice(get_args(Visibility), "In a private one a player sees only their own results.")
    open = Boolean("Whether players may enter their own bots until the start. For admins.")
    entries_per_player = Integer(
        f"How many bots a player may enter in an open one; by default {DEFAULTS['entries_per_player']}.",
        min=1,
        max=1000,
    )
    starts_at = Time("By default now, or for an open one, when it is started by hand.", allow_none=True)
    seed = Text(
        "To repeat a tournament; by default random. Refused for an open one.",
        min_length=1,
        max_length=1000,
        allow_none=True,
    )


class NewTournamentSchema(TournamentChangeSchema):
    name = _name(required=True)


class EntrySchema(Schema):
    bot = _bot(required=True)


class RulingSchema(EntrySchema):
    reason = Text("Stays on show.", min_length=1, max_length=1000, clean=_filled, required=True)


class BotVersionSchema(Schema):
    bot = Text(required=True)
    version = Integer("Null for a bare name that has not been pinned.", required=True, allow_none=True)


class EntrantSchema(BotVersionSchema):
    kind = Choice(KINDS, required=True)
    owner = Text("Null for a house bot.", required=True, allow_none=True)
    late = Boolean("Whether it was added to a gauntlet after the start.", required=True)


class ExclusionSchema(BotVersionSchema):
    reason = Text(attribute="excluded_reason", required=True)


class DisqualificationSchema(BotVersionSchema):
    reason = Text(attribute="disqualified_reason", required=True)


class RedealSchema(Schema):
    number = Integer("The `redeal` of the matches that it deals.", required=True)
    bot = Text(attribute="entrant.bot", required=True)
    version = Integer(attribute="entrant.version", required=True)
    reason = Text(required=True)
    created_at = Time(required=True)
    seed_sha256 = Text(required=True)
    seed = Text("Null until it is revealed.", required=True, allow_none=True)


class ProgressSchema(Schema):
    games_done = Integer(required=True)
    games_total = Integer("Until the start, for the entrants so far. A duel may need fewer.", required=True)
    seconds_left = Number(
        "At the pace so far. Null unless it is running and has played some games.",
        required=True,
        allow_none=True,
    )


def _own(field: str, *, nullable: bool = False) -> dict[str, Any]:
    return {"attribute": f"tournament.{field}", "required": True, "allow_none": nullable}


class TournamentSchema(Schema):
    """Writes an Overview."""

    id = Text(**_own("id"))
    name = Text(**_own("name"))
    owner = Text("Who scheduled it.", **_own("owner"))
    status = Choice(STATUSES, **_own("status"))
    reason = Text("Why it failed, or what its start is waiting for.", **_own("reason", nullable=True))
    progress = fields.Nested(ProgressSchema, attribute="tournament", required=True)

    entrants = _nested(EntrantSchema, "In a private tournament a player sees only their own.")
    baselines = _nested(EntrantSchema, "In a gauntlet, the bots that every entrant plays.")
    excluded = _nested(ExclusionSchema, "Entered, but with no version that could play.")
    disqualified = _nested(DisqualificationSchema, "No match of theirs counts.")
    redeals = _nested(RedealSchema, "Each time an entrant's matches were played again on new deals.")

    format = Choice(get_args(Format), **_own("format"))
    table_size = Integer(**_own("table_size"))
    games_per_match = Integer(**_own("games_per_match"))
    matches_per_entrant = Integer(
        "As it was asked for, if it was.", **_own("matches_per_entrant", nullable=True)
    )
    max_games = Integer("Null unless it is a duel.", **_own("max_games", nullable=True))
    margin = Number("Null unless it is a duel.", **_own("margin", nullable=True))
    alpha = Number("Null unless it is a duel.", **_own("alpha", nullable=True))
    ruleset = Text(**_own("ruleset"))
    rules = fields.Dict(metadata={"description": "Every option, written out."}, **_own("rules_json"))
    move_time_ms = Integer(**_own("move_time_ms"))
    time_bank_ms = Integer(**_own("time_bank_ms"))
    allowed_kinds = fields.List(Choice(KINDS), **_own("allowed_kinds"))
    visibility = Choice(get_args(Visibility), **_own("visibility"))
    open = Boolean(**_own("open"))
    entries_per_player = Integer(**_own("entries_per_player"))

    created_at = Time(**_own("created_at"))
    starts_at = Time(
        "When entries close. Null if it waits to be started.", **_own("starts_at", nullable=True)
    )
    started_at = Time(**_own("started_at", nullable=True))
    finished_at = Time("When it finished, was cancelled or failed.", **_own("finished_at", nullable=True))
    seed_sha256 = Text("The SHA-256 of the seed's UTF-8 text.", required=True)
    seed = Text("Null until it is revealed.", required=True, allow_none=True)


class MatchSchema(Schema):
    """Writes a SeatedMatch."""

    id = Text(attribute="match.id", required=True)
    tournament = Text(attribute="match.tournament_id", required=True)
    entrants = _nested(BotVersionSchema, "In a gauntlet the entrant comes first.")
    status = Choice(STATUSES, attribute="match.status", required=True)
    games_done = Integer(attribute="match.games_done", required=True)
    games_total = Integer(attribute="match.games_total", required=True)
    duplicate = Boolean(
        "Whether each deal is played from every seat: false if an HTTP bot sits here.",
        attribute="match.duplicate",
        required=True,
    )
    redeal = Integer(
        "The redeal whose seed deals it, or 0 for the tournament's own.",
        attribute="match.redeal",
        required=True,
    )
    counts = Boolean(
        "False once a disqualification or a redeal has set it aside.", attribute="match.counts", required=True
    )


class WorkloadSchema(BotVersionSchema):
    games = Integer(required=True)
    calls = Integer("About how many times it will be asked for a move.", required=True)
    seconds = Number("About how long it will take over them all.", required=True)
    measured = Boolean("Whether `seconds` rests on its own pace in an earlier tournament.", required=True)


class ForecastSchema(Schema):
    matches = Integer(required=True)
    games = Integer("A duel may need fewer.", required=True)
    calls_per_entrant = Integer("About how many times each entrant will be asked for a move.", required=True)
    seconds = Number(
        "About how long it will take on today's workers, if they have nothing else.", required=True
    )
    unmeasured = Integer(
        "How many bots have no pace of their own, which makes `seconds` rough.", required=True
    )
    bots = _nested(WorkloadSchema, "The baselines and entrants that were named.")
