"""Keeping a lease, giving it up, and what becomes of a job that never gets done."""

import logging
from collections.abc import Sequence

from eights_service.model.errors import Conflict
from eights_service.model.users import User
from eights_service.operations.access import RETRY
from eights_service.operations.context import Context
from eights_service.operations.jobs.practice import go_on_without_the_bot
from eights_service.operations.tournaments.space import check_space
from eights_service.operations.tournaments.viewing import lock_permitted
from eights_service.store import admissions, jobs, practice, tournaments
from eights_service.store.database import Connection
from eights_service.store.jobs import Job

MOST_ERRORS = 5
MOST_CRASHES = 12
"""Far more than restarts bring to one piece of a few seconds: it takes a piece that kills its worker."""

_FIRST_PAUSE_SECONDS = 0.5

log = logging.getLogger(__name__)


def renew(ctx: Context, held: Sequence[Job], down_ids: Sequence[int] = ()) -> list[Job]:
    """Those of a job, or a block, that may go on. `down_ids` are the endpoints that it is waiting for."""
    with ctx.db.connection() as conn:
        return jobs.renew(conn, held, ctx.settings.lease_seconds, down_ids)


def give_back(ctx: Context, job: Job, *, frozen: bool = False) -> None:
    """Lets another slot have the job at once, with nothing held against it."""
    with ctx.db.connection() as conn:
        jobs.release(conn, job, "frozen" if frozen else "given_back")


def report_error(ctx: Context, job: Job, kind: str) -> None:
    """Has the job tried again after a pause, unless this was its last chance.

    `kind` names the error in a reason that anyone may read, so it must hold no detail.
    """
    with ctx.db.transaction() as conn:
        last = job.errors + 1 >= MOST_ERRORS
        if last:
            _lock_what_it_is_for(conn, job)
        if jobs.release(conn, job, "error", pause=_FIRST_PAUSE_SECONDS * 2**job.errors) and last:
            _fail(conn, job, f"ended in an error {MOST_ERRORS} times ({kind})")


def report_crash(ctx: Context, job: Job, *, expired: bool = False) -> bool:
    """The same, for a job that has lost a process of ours. False if the lease is not there to be ended."""
    with ctx.db.transaction() as conn:
        last = job.crashes + 1 >= MOST_CRASHES
        if last:
            _lock_what_it_is_for(conn, job)
        pause = 0 if expired else _FIRST_PAUSE_SECONDS
        released = jobs.release(conn, job, "lost" if expired else "crashed", pause=pause)
        if released and last:
            _fail(conn, job, f"lost its worker or its sandbox {MOST_CRASHES} times")
    return released


def take_back_expired(ctx: Context) -> None:
    """Frees the jobs of workers that have stopped renewing."""
    with ctx.db.connection() as conn:
        expired = jobs.expired(conn)
    for job in expired:
        if report_crash(ctx, job, expired=True):
            log.warning("lease lost", extra={**ids_of(job), "worker": job.worker})


def retry(ctx: Context, user: User | None, tournament_id: str) -> None:
    """Lets a failed tournament go on from where it stopped."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, RETRY, tournament_id)
        if tournament.status != "failed":
            raise Conflict("Only a failed tournament can be retried.")
        if tournament.started_at is None:
            raise Conflict("It never started, so there is nothing to retry. Change it to schedule it again.")
        if not tournament.group:
            check_space(conn, ctx.settings.limits, tournament.owner_id)
        jobs.reset_attempts(conn, tournament_id)
        tournaments.set_running(conn, tournament_id)
    ctx.wake("play")


def ids_of(job: Job) -> dict[str, object]:
    """What a log line needs to say which job it is about."""
    if job.version_id:
        return {"version": job.version_id}
    if job.practice_id:
        return {"practice_job": job.id}  # A guest's game is anyone's who has its id.
    return {"tournament": job.tournament_id, "match": job.match_id, "first_deal": job.first_deal}


def _lock_what_it_is_for(conn: Connection, job: Job) -> None:
    if job.tournament_id:
        tournaments.lock(conn, job.tournament_id)
    elif job.practice_id:
        practice.get(conn, job.practice_id, lock=True)


def _fail(conn: Connection, job: Job, what: str) -> None:
    log.error("giving up on a job", extra=ids_of(job))
    blame = "This is the service's failure, not a bot's; the workers' log has the details."
    if job.version_id:
        jobs.remove_admission(conn, job.version_id)
        admissions.set_verdict(conn, job.version_id, f"Its admission {what}. {blame} Ask for a recheck.")
    elif job.practice_id:
        go_on_without_the_bot(conn, job.practice_id, f"Its move {what}. {blame}")
    elif job.tournament_id and jobs.is_wanted(conn, job):
        reason = f"A piece of match {job.match_id} {what}. {blame} An admin can retry the tournament."
        tournaments.end(conn, job.tournament_id, "failed", reason)
