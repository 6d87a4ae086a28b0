"""Routes that show what the workers have done."""

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, page_of
from eights_service.http.schemas.fields import Boolean, Text
from eights_service.http.schemas.workers import AttemptSchema, WorkerSchema
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.jobs import attempts
from eights_service.operations.jobs.attempts import Attempt, WorkerRecord

blueprint = Blueprint("workers", "What each worker has done lately.")


class WorkersQuery(PageQuery):
    tournament = Text("Only the attempts at this tournament's matches.", max_length=100)


class AttemptsQuery(WorkersQuery):
    worker = Text("Only this worker's.", max_length=300)
    troubled = Boolean("Only those that failed, or had a timeout or an unreachable bot.", load_default=False)


@blueprint.get("/v1/workers", Access.ADMIN, query=WorkersQuery, answer=page_of(WorkerSchema), problems=[404])
def list_workers(
    ctx: Context, user: User, paging: Paging, tournament: str | None = None
) -> Page[WorkerRecord]:
    """List the workers, each with the sums of its latest attempts

    The live ones come first. A machine that causes timeouts stands out from the others.
    """
    return paging.slice(attempts.list_workers(ctx, user, tournament))


@blueprint.get(
    "/v1/attempts", Access.ADMIN, query=AttemptsQuery, answer=page_of(AttemptSchema), problems=[404]
)
def list_attempts(
    ctx: Context,
    user: User,
    paging: Paging,
    troubled: bool,
    worker: str | None = None,
    tournament: str | None = None,
) -> Page[Attempt]:
    """List the latest attempts at jobs, newest first"""
    return attempts.list_attempts(
        ctx, user, paging, worker=worker, tournament_id=tournament, troubled=troubled
    )
