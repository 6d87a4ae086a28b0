"""Routes for the named rulesets."""

from marshmallow import fields

from eights.engine.rulesets import RULESETS, Ruleset
from eights.engine.words import describe
from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, page_of
from eights_service.http.schemas.fields import Schema, Text
from eights_service.http.schemas.rules import whole_rules
from eights_service.model.errors import NotFound
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.context import Context

blueprint = Blueprint("rulesets", "The named ways to play.")


class RulesetSchema(Schema):
    name = Text(required=True)
    description = Text("What sets it apart.", required=True)
    in_words = fields.Function(
        lambda ruleset: describe(ruleset.rules),
        required=True,
        metadata={"type": "array", "items": {"type": "string"}, "description": "The rules, for a player."},
    )
    rules = whole_rules()


@blueprint.get("/v1/rulesets", Access.PUBLIC, query=PageQuery, answer=page_of(RulesetSchema))
def list_rulesets(ctx: Context, user: User | None, paging: Paging) -> Page[Ruleset]:
    """List the rulesets"""
    return paging.slice(list(RULESETS.values()))


@blueprint.get("/v1/rulesets/<name>", Access.PUBLIC, answer=RulesetSchema)
def get_ruleset(ctx: Context, user: User | None, name: str) -> Ruleset:
    """Show a ruleset"""
    if name not in RULESETS:
        raise NotFound(f"There is no ruleset '{name}'. The rulesets are: {', '.join(RULESETS)}.")
    return RULESETS[name]
