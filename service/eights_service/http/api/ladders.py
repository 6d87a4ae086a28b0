"""Routes that only a ladder has."""

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, WaitQuery, page_of
from eights_service.http.api.tournaments import ONE, describe_after
from eights_service.http.schemas.fields import Boolean, Text
from eights_service.http.schemas.ladders import HistoryRowSchema
from eights_service.http.schemas.tournaments import TournamentSchema
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.results import history
from eights_service.operations.results.history import HistoryRow
from eights_service.operations.tournaments import scheduling
from eights_service.operations.tournaments.viewing import Overview

blueprint = Blueprint("ladders", "Tournaments that play as versions arrive.")


class HistoryQuery(PageQuery):
    bot = Text("Only this bot's rows: a name, or `name@2`.", max_length=200, load_default=None)
    moves_only = Boolean("Only the rows in which a rank or a version changed.", load_default=False)


@blueprint.get(
    f"{ONE}/history", Access.PUBLIC, query=HistoryQuery, answer=page_of(HistoryRowSchema), problems=[409]
)
def list_history(
    ctx: Context, user: User | None, id: str, paging: Paging, bot: str | None, moves_only: bool
) -> Page[HistoryRow]:
    """List a ladder's standings over time, oldest first

    An entrant gets a row whenever its figures have changed. In a private ladder a player sees only their own.
    """
    return history.list_history(ctx, user, id, paging, bot, moves_only=moves_only)


@blueprint.post(f"{ONE}/end", Access.USER, query=WaitQuery, answer=TournamentSchema, problems=[409])
def end_ladder(ctx: Context, user: User, id: str, wait: float) -> Overview:
    """End a ladder now

    Its versions are pinned as at a deadline, and it finishes once the rest is played.
    """
    scheduling.end_ladder(ctx, user, id)
    return describe_after(ctx, user, id, wait)
