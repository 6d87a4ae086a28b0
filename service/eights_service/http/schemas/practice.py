"""Practice games: what a person asks for, and what they are shown."""

from typing import Any

from marshmallow import fields, post_dump, post_load

from eights.engine.rulesets import RULESETS
from eights_service.http.schemas.fields import Boolean, Choice, Integer, Schema, Text, Time
from eights_service.http.schemas.results import ForfeitSchema, ReplayRoundSchema
from eights_service.http.schemas.rules import DescribedBy, RuleOptionsSchema, whole_rules
from eights_service.http.schemas.tournaments import BotVersionSchema
from eights_service.operations.practice.playing import MAX_OPPONENTS, NewGame

_LONGEST_REFERENCE = 100


def _list(item: fields.Field[Any], description: str, *, required: bool = True) -> fields.Field[Any]:
    return fields.List(item, required=required, metadata={"description": description})


class NewPracticeSchema(Schema):
    opponents = _list(Text(max_length=_LONGEST_REFERENCE), f"1 to {MAX_OPPONENTS} bots, for seats 1 and up.")
    ruleset = Choice(RULESETS, "By default `classic`.", allow_none=True)
    rules = DescribedBy(
        RuleOptionsSchema, allow_none=True, metadata={"description": "Options over the ruleset."}
    )

    @post_load
    def _record(self, given: dict[str, Any], **_: Any) -> NewGame:
        return NewGame(**{name: value for name, value in given.items() if value is not None})


class PracticeMoveSchema(Schema):
    move = Text("One of the view's `legal_moves`.", max_length=100, required=True)
    step = Integer("The game's `step`. If it has moved on, the answer is 409.", min=0, allow_none=True)


class HintRequestSchema(Schema):
    bot = Text("Any bot that you may play.", max_length=_LONGEST_REFERENCE, required=True)


class HintSchema(BotVersionSchema):
    move = Text("Null while it thinks, or if it failed.", required=True, allow_none=True)
    fault = Text("Why it has no move.", required=True, allow_none=True)


class PracticeForfeitSchema(ForfeitSchema):
    message = Text("For the bot's owner, once the round has ended.", required=True, allow_none=True)


class PracticeSchema(Schema):
    id = Text("A guest's game is anyone's who has this.", required=True)
    over = Boolean(required=True)
    view = fields.Dict(
        required=True,
        metadata={"description": "Seat 0's, as a bot would get it, with `rules`. You make forced moves too."},
    )
    totals = _list(Integer(), "By seat, once it is over.", required=False)
    winners = _list(Integer(), "Their seats, once it is over.", required=False)
    thinking = Boolean("Whether a bot has yet to move, or to give its hint.", required=True)
    step = Integer("How many moves all seats have made.", required=True)
    ruleset = Text(required=True)
    opponents = _list(fields.Nested(BotVersionSchema), "From seat 1.")
    faults = _list(fields.Nested(PracticeForfeitSchema), "Such a bot can't win, and a stand-in plays on.")
    hint = fields.Nested(HintSchema, required=True, allow_none=True)
    moved_at = Time(required=True)

    def get_attribute(self, obj: Any, attr: str, default: Any) -> Any:
        return obj.view.to_json() if attr == "view" else super().get_attribute(obj, attr, default)

    @post_dump
    def _result_only_at_the_end(self, game: dict[str, Any], **_: Any) -> dict[str, Any]:
        if not game["over"]:
            del game["totals"], game["winners"]
        return game


class PracticeReplaySchema(Schema):
    opponents = _list(fields.Nested(BotVersionSchema), "From seat 1.")
    rules = whole_rules()
    rounds = _list(fields.Nested(ReplayRoundSchema), "Those that have ended.")


class OpponentSchema(BotVersionSchema):
    owner = Text("Null for a house bot.", required=True, allow_none=True)
    mine = Boolean(required=True)
