"""Routes that steer the workers."""

from eights_service.http.api.plumbing import Access, Blueprint
from eights_service.http.schemas.tournaments import TournamentSchema
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.jobs import leases
from eights_service.operations.tournaments import viewing
from eights_service.operations.tournaments.viewing import Overview

blueprint = Blueprint("work", "Steering the workers.")


@blueprint.post("/v1/tournaments/<id>/retry", Access.USER, answer=TournamentSchema, problems=[409])
def retry_tournament(ctx: Context, user: User, id: str) -> Overview:
    """Retry a failed tournament

    It goes on from where it stopped. Its games so far stand.
    """
    leases.retry(ctx, user, id)
    return viewing.describe(ctx, user, id)
