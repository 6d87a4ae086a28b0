"""The route for one bot's results across tournaments."""

from dataclasses import replace

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, page_of
from eights_service.http.schemas.appearances import AppearanceSchema
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.results.appearances import Appearance, list_appearances

blueprint = Blueprint("appearances", "How a bot has done, tournament by tournament.")

_MOST_TOURNAMENTS = 25
"""Each one's standings may have to be worked out."""


@blueprint.get("/v1/bots/<name>/results", Access.PUBLIC, query=PageQuery, answer=page_of(AppearanceSchema))
def list_results(ctx: Context, user: User | None, name: str, paging: Paging) -> Page[Appearance]:
    """List a bot's results across tournaments

    Newest first, as far as you may see them. `name@2` keeps to one version. A page holds at most 25
    tournaments, in each of which several versions may be entered.
    """
    return list_appearances(ctx, user, name, replace(paging, limit=min(paging.limit, _MOST_TOURNAMENTS)))
