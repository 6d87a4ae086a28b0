"""Tournaments, entrants and matches, as they are sent and shown."""

from typing import Any, get_args

from marshmallow import fields, missing

from eights.formats.terms import SETTINGS
from eights_service.http.schemas.bots import KindName
from eights_service.http.schemas.fields import Boolean, Choice, Integer, Number, Schema, Text, Time
from eights_service.http.schemas.settings import answer_field, filled, request_field
from eights_service.operations.tournaments.viewing import Status

STATUSES = get_args(Status)


def _bot(**options: Any) -> Text:
    return Text("A bot's name, or `name@2` for a version.", min_length=1, max_length=200, **options)


def _list(item: fields.Field[Any], description: str, **options: Any) -> fields.List[Any]:
    return fields.List(item, metadata={"description": description}, **options)


class _Seeding(Integer):
    def __init__(self) -> None:
        super().__init__("Only in a knockout that has started. From 1, the best.")

    def _serialize(self, value: Any, attr: str | None, obj: Any, **kwargs: Any) -> Any:
        return missing if value is None else value


def _nested(schema: type[Schema], description: str) -> fields.List[Any]:
    return _list(fields.Nested(schema), description, required=True)


def _request_schema(name: str, *, new: bool) -> type[Schema]:
    members = {each.name: request_field(each, required=new and each.required) for each in SETTINGS.values()}
    members["entrants"] = _list(_bot(), "A bare name is pinned at the start to its newest good version.")
    members["baselines"] = _list(_bot(), "In a gauntlet, the bots that every entrant plays.")
    return Schema.from_dict(members, name=name)  # type: ignore[return-value]


NewTournamentSchema = _request_schema("NewTournamentSchema", new=True)
TournamentChangeSchema = _request_schema("TournamentChangeSchema", new=False)


class EntrySchema(Schema):
    bot = _bot(required=True)


class RulingSchema(EntrySchema):
    reason = Text("Stays on show.", min_length=1, max_length=1000, clean=filled, required=True)


class BotVersionSchema(Schema):
    bot = Text(required=True)
    version = Integer("Null for a bare name that has not been pinned.", required=True, allow_none=True)


class EntrantSchema(BotVersionSchema):
    kind = KindName(required=True)
    owner = Text("Null for a house bot.", required=True, allow_none=True)
    late = Boolean("Whether it was added to a gauntlet after the start.", required=True)
    seeding = _Seeding()


class ExclusionSchema(BotVersionSchema):
    reason = Text(attribute="excluded_reason", required=True)


class DisqualificationSchema(BotVersionSchema):
    reason = Text(attribute="disqualified_reason", required=True)
    seeding = _Seeding()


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


_ShownSettings: Any = Schema.from_dict(
    {
        name: answer_field(each, f"tournament.values.{name}")
        for name, each in SETTINGS.items()
        if name != "seed"
    }
)


class TournamentSchema(_ShownSettings):  # type: ignore[misc]
    """Writes an Overview."""

    id = Text(**_own("id"))
    owner = Text("Who scheduled it.", **_own("owner"))
    status = Choice(STATUSES, **_own("status"))
    reason = Text("Why it failed, or what its start is waiting for.", **_own("reason", nullable=True))
    caught_up = Boolean("As in the standings.", **_own("caught_up"))
    progress = fields.Nested(ProgressSchema, attribute="tournament", required=True)

    entrants = _nested(EntrantSchema, "In a private tournament a player sees only their own.")
    baselines = _nested(EntrantSchema, "In a gauntlet, the bots that every entrant plays.")
    excluded = _nested(ExclusionSchema, "Entered, but with no version that could play.")
    disqualified = _nested(DisqualificationSchema, "No match of theirs counts.")
    redeals = _nested(RedealSchema, "Each time an entrant's matches were played again on new deals.")

    created_at = Time(**_own("created_at"))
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
        "False once a ruling, or in a ladder a newer version, has set it aside.",
        attribute="match.counts",
        required=True,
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
