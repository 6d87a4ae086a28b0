"""A bot's results across tournaments, as they are shown."""

from typing import Any

from marshmallow import fields, pre_dump

from eights_service.http.schemas.fields import Boolean, Choice, Integer, Number, Schema, Text, Time
from eights_service.http.schemas.tournaments import STATUSES
from eights_service.operations.results.appearances import Appearance

_OR_NULL: dict[str, Any] = {"required": True, "allow_none": True}
_FIGURES = ("rank", "games", "win_rate", "win_rate_interval", "rating", "fault_count")


class AppearanceSchema(Schema):
    tournament = Text("Its id.", required=True)
    name = Text("The tournament's.", required=True)
    format = Text(required=True)
    status = Choice(STATUSES, required=True)
    started_at = Time(**_OR_NULL)
    bot = Text(required=True)
    version = Integer("The one that plays, or would as things stand. Null if none can.", **_OR_NULL)
    baseline = Boolean(required=True)
    rank = Integer("Null, as are the figures, until it has played or if it is not ranked.", **_OR_NULL)
    ranked = Integer("How many are ranked, if you may know.", **_OR_NULL)
    games = Integer(**_OR_NULL)
    win_rate = Number(**_OR_NULL)
    win_rate_interval = fields.List(Number(), metadata={"description": "95%."}, **_OR_NULL)
    rating = Number(**_OR_NULL)
    fault_count = Integer(**_OR_NULL)

    @pre_dump
    def _flatten(self, appearance: Appearance, **_: Any) -> dict[str, Any]:
        tournament = appearance.tournament
        return {
            "tournament": tournament.id,
            "name": tournament.name,
            "format": tournament.format.name,
            "status": tournament.status,
            "started_at": tournament.started_at,
            "bot": appearance.entrant.bot,
            "version": appearance.outlook.version or appearance.entrant.version,
            "baseline": appearance.entrant.baseline,
            "ranked": appearance.field,
            **{name: getattr(appearance.standing, name, None) for name in _FIGURES},
        }
