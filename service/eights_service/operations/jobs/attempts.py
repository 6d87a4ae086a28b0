"""What each worker has done lately, for an admin who suspects one machine."""

from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import require_admin
from eights_service.operations.context import Context
from eights_service.operations.tournaments.viewing import get_visible
from eights_service.store import attempts
from eights_service.store.attempts import OUTCOMES as OUTCOMES
from eights_service.store.attempts import Attempt as Attempt
from eights_service.store.attempts import WorkerRecord as WorkerRecord

MOST_WORKERS = 1000


def list_workers(ctx: Context, user: User | None, tournament_id: str | None = None) -> list[WorkerRecord]:
    """The live ones first. With a tournament, only its attempts are summed."""
    _check(ctx, user, tournament_id)
    with ctx.db.connection() as conn:
        return attempts.by_worker(conn, tournament_id, MOST_WORKERS)


def list_attempts(
    ctx: Context,
    user: User | None,
    paging: Paging,
    *,
    worker: str | None = None,
    tournament_id: str | None = None,
    troubled: bool = False,
) -> Page[Attempt]:
    """Newest first. A `troubled` one failed, or had a bot time out or be unreachable."""
    _check(ctx, user, tournament_id)
    with ctx.db.connection() as conn:
        found = attempts.newest_first(
            conn, paging, worker=worker, tournament_id=tournament_id, troubled=troubled
        )
    return paging.page(found, lambda attempt: attempt.id)


def _check(ctx: Context, user: User | None, tournament_id: str | None) -> None:
    require_admin(user)
    if tournament_id is not None:
        get_visible(ctx, user, tournament_id)
