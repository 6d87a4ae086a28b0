"""Routes that steer the workers."""

from eights_service.api.plumbing import Access, Blueprint
from eights_service.context import Context
from eights_service.operations import leases, tournaments
from eights_service.operations.tournaments import Overview
from eights_service.operations.users import User
from eights_service.schemas.tournaments import TournamentSchema

blueprint = Blueprint("work", "Steering the workers.")


@blueprint.post("/v1/tournaments/<id>/retry", Access.ADMIN, answer=TournamentSchema, problems=[409])
def retry_tournament(ctx: Context, user: User, id: str) -> Overview:
    """Retry a failed tournament

    It goes on from where it stopped. Its games so far stand.
    """
    leases.retry(ctx, user, id)
    return tournaments.describe(ctx, user, id)
