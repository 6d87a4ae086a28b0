"""Routes that only a knockout has."""

from typing import Any

from eights_service.http.api.plumbing import Access, Blueprint, WaitQuery, hold
from eights_service.http.api.tournaments import ONE
from eights_service.http.schemas.brackets import BracketSchema, RevealSchema
from eights_service.http.schemas.fields import Boolean
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.results import brackets
from eights_service.operations.results.brackets import Bracket
from eights_service.operations.tournaments.viewing import get_visible

blueprint = Blueprint("knockouts", "A knockout's bracket, and revealing it.")


class BracketQuery(WaitQuery):
    as_revealed = Boolean("Show only the pairings that the host has revealed.", load_default=False)


@blueprint.get(f"{ONE}/bracket", Access.PUBLIC, query=BracketQuery, answer=BracketSchema, problems=[403, 409])
def get_bracket(ctx: Context, user: User | None, id: str, wait: float, as_revealed: bool) -> Bracket:
    """Show a knockout's bracket

    With `hide_results`, everyone but its organiser sees it as revealed.
    """
    if wait:
        hold(wait, lambda: get_visible(ctx, user, id), lambda read: read.ends_a_wait)
    return brackets.get_bracket(ctx, user, id, as_revealed=as_revealed)


@blueprint.post(
    f"{ONE}/reveal",
    Access.USER,
    body=RevealSchema,
    example={"all": True},
    answer=BracketSchema,
    problems=[409],
)
def reveal_pairing(ctx: Context, user: User, id: str, body: dict[str, Any]) -> Bracket:
    """Reveal a knockout's next pairing

    The answer is the bracket as revealed so far.
    """
    brackets.reveal(ctx, user, id, **body)
    return brackets.get_bracket(ctx, user, id, as_revealed=True)
