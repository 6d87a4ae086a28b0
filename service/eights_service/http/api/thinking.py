"""The route for how long a tournament's bots think."""

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, page_of
from eights_service.http.schemas.fields import Integer, Number, Schema, Text
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.results import thinking
from eights_service.operations.results.thinking import TimedEntrant
from eights_service.operations.tournaments.viewing import describe

blueprint = Blueprint("thinking", "How long bots take over their moves.")


class ThinkingSchema(Schema):
    bot = Text(attribute="entrant.bot", required=True)
    version = Integer(attribute="entrant.version", required=True)
    mean_ms = Number("Over the moves that it was asked for.", attribute="thinking.mean_ms", required=True)
    worst_ms = Number(
        "For a bot that is sent batches, a request's mean.", attribute="thinking.worst_ms", required=True
    )
    clock_share = Number(
        "The most that any move took of the time that it had. 1 is a timeout.",
        attribute="thinking.clock_share",
        required=True,
    )


@blueprint.get(
    "/v1/tournaments/<id>/thinking", Access.PUBLIC, query=PageQuery, answer=page_of(ThinkingSchema)
)
def list_thinking(ctx: Context, user: User | None, id: str, paging: Paging) -> Page[TimedEntrant]:
    """List how long each entrant thinks

    `random` and `greedy` are not timed. In a private tournament a player sees their own, and the baselines.
    """
    return paging.slice(thinking.list_thinking(ctx, describe(ctx, user, id)))
