"""A ladder's history, as it is shown."""

from dataclasses import asdict
from typing import Any

from marshmallow import fields, pre_dump

from eights_service.http.schemas.fields import Boolean, Integer, Number, Schema, Text, Time
from eights_service.operations.results.history import HistoryRow, compare_with_earlier


class ComparisonSchema(Schema):
    version = Integer("The version before.", required=True)
    win_rate = Number("Its win rate when it was last recorded.", required=True)
    win_rate_difference = Number("Above 0 if this version has done better.", required=True)
    within_luck = Boolean("Whether luck could make a difference of that size, at 95%.", required=True)


class HistoryRowSchema(Schema):
    at = Time(required=True)
    bot = Text(required=True)
    version = Integer(required=True)
    rank = Integer(required=True)
    win_rate = Number(required=True)
    rating = Number(required=True)
    games = Integer(required=True)
    win_rate_interval = fields.List(Number(), metadata={"description": "95%."}, required=True)
    versus_previous = fields.Nested(
        ComparisonSchema,
        metadata={"description": "Null for a bot's first version."},
        required=True,
        allow_none=True,
    )

    @pre_dump
    def _compare(self, row: HistoryRow, **_: Any) -> dict[str, Any]:
        return {**asdict(row), "versus_previous": compare_with_earlier(row)}
