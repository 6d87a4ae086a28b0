"""Workers, and their attempts at jobs."""

from typing import Any

from eights_service.http.schemas.fields import Boolean, Choice, Integer, Schema, Text, Time
from eights_service.operations.jobs.attempts import OUTCOMES

_OR_NULL: dict[str, Any] = {"required": True, "allow_none": True}


class _Counts(Schema):
    games = Integer("Games stored.", required=True)
    timeouts = Integer("Of those, how many a bot forfeited by running out of time.", required=True)
    unreachable = Integer("And how many because its endpoint could not be reached.", required=True)


class WorkerSchema(_Counts):
    name = Text("Its machine's host name, its process's id and a random part.", required=True)
    alive = Boolean(required=True)
    slots = Integer("Its play slots, while it is alive.", **_OR_NULL)
    attempts = Integer(required=True)
    failed_attempts = Integer("Those that were neither `stored` nor `given_back`.", required=True)
    last_attempt_at = Time(**_OR_NULL)


class AttemptSchema(_Counts):
    worker = Text(required=True)
    bot = Text("Set for an admission.", **_OR_NULL)
    version = Integer("Set for an admission.", **_OR_NULL)
    tournament = Text("Set for a piece of a match.", attribute="tournament_id", **_OR_NULL)
    match = Text("Set for a piece.", attribute="match_id", **_OR_NULL)
    first_deal = Integer("Set for a piece.", **_OR_NULL)
    deals = Integer("Set for a piece.", **_OR_NULL)
    attempt = Integer("How many came before it at the same job.", attribute="number", required=True)
    started_at = Time(required=True)
    ended_at = Time(required=True)
    outcome = Choice(
        OUTCOMES,
        "`given_back`: it was not wanted now, or its worker was stopping. `frozen`: the worker stood still, "
        "so its timeouts were not believed. `crashed`: it lost its sandbox. `lost`: its lease ran out.",
        required=True,
    )
