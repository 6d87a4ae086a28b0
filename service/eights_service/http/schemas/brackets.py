"""A knockout's bracket, as it is shown and revealed."""

from typing import Any

from marshmallow import ValidationError, fields, validates_schema

from eights.formats.bracket import DecidedBy
from eights_service.http.schemas.fields import Boolean, Choice, Integer, Number, Schema, Text
from eights_service.http.schemas.tournaments import BotVersionSchema

_OR_NULL: dict[str, Any] = {"required": True, "allow_none": True}


def _list(item: fields.Field[Any], description: str, **options: Any) -> fields.List[Any]:
    return fields.List(item, metadata={"description": description}, **{"required": True, **options})


class SeededSchema(BotVersionSchema):
    seeding = Integer("From 1, the best.", required=True)


class PairingSchema(Schema):
    number = Integer("Its place in the order of revealing. Null for a bye in the first stage.", **_OR_NULL)
    entrants = _list(fields.Nested(SeededSchema), "Those who are known so far. A bye has one.")
    match = Text("Null where there is none, and while the results are hidden.", **_OR_NULL)
    wins = _list(Number(), "In the order of `entrants`. Null unless its match is over.", allow_none=True)
    points = _list(Integer(), "Each one's final totals, summed. Fewer is better.", allow_none=True)
    winner = fields.Nested(BotVersionSchema, **_OR_NULL)
    decided_by = Choice(DecidedBy, "Null until it is over.", **_OR_NULL)
    within_luck = Boolean("Whether luck could have decided it. Null unless its match is over.", **_OR_NULL)


class StageSchema(Schema):
    name = Text(required=True)
    pairings = _list(fields.Nested(PairingSchema), "From the top of the bracket down.")


class BracketSchema(Schema):
    stages = _list(fields.Nested(StageSchema), "The final is last, after any match for third place.")
    revealed = Integer("How many pairings the host has revealed.", required=True)
    to_reveal = Integer("How many are left.", required=True)


class RevealSchema(Schema):
    count = Integer("Reveal the first this many and no more, rather than the next.", min=0)
    all = Boolean("Reveal everything.", attribute="everything")

    @validates_schema
    def _one_way(self, given: dict[str, Any], **_: Any) -> None:
        if given.get("everything") and "count" in given:
            raise ValidationError("Give `count` or `all`, not both.", "count")
