"""Standings, games and faults, as they are shown.

Standings, crosstables and games are large, so their records write their own JSON, and these schemas describe
it. The tests hold the two together.
"""

from typing import Any

from marshmallow import fields, validate

from eights.arena.records import Cause
from eights.engine.codes import ENDINGS
from eights.ranking.duel import Outcome
from eights.ranking.standings import TieBreak
from eights_service.http.schemas.fields import Boolean, Choice, Integer, Number, Schema, Text, Time
from eights_service.http.schemas.logs import log_link
from eights_service.http.schemas.rules import whole_rules
from eights_service.http.schemas.tournaments import STATUSES, BotVersionSchema

_EVENT_TYPES = ("play", "draw", "penalty", "pass", "skip", "reverse", "reshuffle")


def _list(item: fields.Field[Any], description: str, **options: Any) -> fields.List[Any]:
    return fields.List(item, metadata={"description": description}, required=True, **options)


def _bounds(item: fields.Field[Any], description: str) -> fields.List[Any]:
    return _list(item, description, validate=validate.Length(equal=2))


def _nullable(schema: type[Schema], description: str) -> fields.Nested:
    return fields.Nested(schema, metadata={"description": description}, required=True, allow_none=True)


class CatchingUpSchema(Schema):
    version = Integer("The version that is playing, or that waits to.", required=True)
    games_done = Integer(required=True)
    games_total = Integer(required=True)
    earlier_games = Integer("How many of the row's games are still an earlier version's.", required=True)


class StandingSchema(BotVersionSchema):
    rank = Integer("Shared by those whom no tie-break parts.", required=True)
    games = Integer(required=True)
    wins = Number("Each of a game's k winners gets 1/k.", required=True)
    win_rate = Number("0 with no games.", required=True)
    win_rate_interval = _bounds(Number(), "95%, taking a deal's rotations as one observation.")
    rating = Number("Bradley-Terry, on the Elo scale, centred on 1500.", required=True)
    rating_interval = _bounds(Number(), "95%.")
    rank_range = _bounds(Integer(), "The best and the worst rank that the intervals allow.")
    tie_break = Choice(
        TieBreak, "What placed it among those level on win rate.", required=True, allow_none=True
    )
    mean_points = Number("The mean final total; fewer is better.", required=True)
    rounds_played = Integer(required=True)
    rounds_won = Integer("Rounds in which it went out.", required=True)
    fault_count = Integer("Games that it forfeited.", required=True)
    previous_rank = Integer(
        "In a ladder, its rank before the latest change of entrants or versions.",
        required=True,
        allow_none=True,
    )
    catching_up = _nullable(CatchingUpSchema, "In a ladder, set while its newest version has games to play.")


class FirstPlaceSchema(Schema):
    settled = Boolean("Whether the leader is clearly ahead of everyone.", required=True)
    more_games = Integer(
        "About how many more games, in all, would settle it. Null if settled, or if the leaders are level.",
        required=True,
        allow_none=True,
    )


class VerdictSchema(Schema):
    outcome = Choice(
        Outcome, "`level` is within the margin; `undecided` is unfinished, or out of games.", required=True
    )
    winner = _nullable(BotVersionSchema, "Null unless the outcome is `winner`.")
    win_rate = Number("Of whoever leads.", required=True)
    interval = _bounds(Number(), "Its 95% interval.")


class ReasonSchema(BotVersionSchema):
    reason = Text(required=True)


class StandingsSchema(Schema):
    final = Boolean("Whether the tournament has finished or been cancelled.", required=True)
    status = Choice(STATUSES, "The tournament's.", required=True)
    caught_up = Boolean("Whether every game of every current version is in.", required=True)
    items = _list(
        fields.Nested(StandingSchema), "By rank. In a private tournament a player sees only their own."
    )
    first_place = _nullable(FirstPlaceSchema, "Null until the tournament has finished.")
    verdict = _nullable(VerdictSchema, "Null unless it is a duel.")
    excluded = _list(fields.Nested(ReasonSchema), "Entered, but with no version that could play.")
    disqualified = _list(fields.Nested(ReasonSchema), "No match of theirs counts.")
    redeals = _list(fields.Nested(ReasonSchema), "Each time an entrant's matches were played again.")


class HeadToHeadSchema(BotVersionSchema):
    games = Integer("Games with both at the table.", required=True)
    wins = Number("Games finished ahead of this opponent; finishing level counts half.", required=True)
    win_rate = Number(required=True)
    win_rate_interval = _bounds(Number(), "95%.")
    mean_point_difference = Number("The entrant's final total less this opponent's.", required=True)
    significant = Boolean("Whether the interval leaves out 0.5.", required=True)


class CrosstableRowSchema(BotVersionSchema):
    opponents = _list(fields.Nested(HeadToHeadSchema), "Those that it has met; in a gauntlet, the baselines.")


class ForfeitSchema(Schema):
    seat = Integer(required=True)
    cause = Choice(Cause, required=True)
    round = Integer("From 1.", required=True)
    event = Integer("How many of the round's events had happened.", required=True)


class RoundSchema(Schema):
    dealer = Integer(required=True)
    ending = Choice(ENDINGS, required=True)
    points = _list(Integer(), "By seat.")
    totals = _list(Integer(), "The running sums, by seat.")


class GameSchema(Schema):
    id = Text(required=True)
    tournament = Text(required=True)
    match = Text(required=True)
    counts = Boolean("False once a disqualification or a redeal has set its match aside.", required=True)
    deal = Integer("From 0 in each match.", required=True)
    rotation = Integer("Which of the deal's seatings, from 0.", required=True)
    attempt = Integer("With an HTTP bot at the table, work that is done again gets new cards.", required=True)
    seats = _list(fields.Nested(BotVersionSchema), "Who sat where.")
    totals = _list(Integer(), "By seat.")
    winner_seats = _list(Integer(), "Empty if every seat forfeited.")
    faults = _list(fields.Nested(ForfeitSchema), "At most one for a seat.")
    rounds = _list(fields.Nested(RoundSchema), "In order.")


class EventSchema(Schema):
    type = Choice(_EVENT_TYPES, required=True)
    seat = Integer("Absent from a reshuffle.")
    card = Text("The card laid or drawn.")
    suit = Text("The suit that a wild card names.")
    announced = Boolean("Present if the last card was announced.")
    run = Boolean("Present on the second and later cards of a run.")


class ReplayRoundSchema(RoundSchema):
    hands = _list(fields.List(Text()), "As dealt, by seat.")
    starter = Text("The first discard.", required=True)
    events = _list(fields.Nested(EventSchema), "Forced moves too.")


class ReplaySchema(GameSchema):
    rules = whole_rules()
    rounds = _list(fields.Nested(ReplayRoundSchema), "In order.")


class FaultSchema(ForfeitSchema):
    id = Text(required=True)
    bot = Text(required=True)
    version = Integer(required=True)
    tournament = Text(attribute="tournament_id", required=True)
    game = Text(attribute="game_id", required=True)
    message = Text("What went wrong.", required=True)
    view = fields.Dict(metadata={"description": "The position that the bot was asked about."}, required=True)
    answer = Text("What it answered, if anything.", required=True, allow_none=True)
    log = log_link(lambda fault: (fault.bot, fault.version), "Where to read what that version printed.")
    created_at = Time(required=True)
