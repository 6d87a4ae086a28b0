"""The query with which matches and games are narrowed to one bot's wins or losses."""

from typing import Any

from marshmallow import ValidationError, validates_schema

from eights_service.http.api.plumbing import PageQuery
from eights_service.http.schemas.fields import Choice, Text
from eights_service.model.outcomes import Outcome


class OutcomeQuery(PageQuery):
    bot = Text("Only this bot's: a name, or `name@2`.", max_length=200, load_default=None)
    outcome = Choice(
        Outcome,
        "Only those that went so for `bot`. A match goes by its games won, once it has finished. "
        "`drawn` is a shared first place, and `forfeited` any with a fault of that bot.",
        load_default=None,
    )

    @validates_schema
    def _whose(self, given: dict[str, Any], **_: Any) -> None:
        if given.get("outcome") and given.get("bot") is None:
            raise ValidationError("Say whose, with `bot`.", "outcome")
