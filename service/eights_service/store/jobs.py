"""Jobs and their leases. A job is a piece of a match, or the admission of a version."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from psycopg.rows import class_row

from eights.kinds import QUEUES
from eights.kinds import Queue as Queue
from eights_service.store.database import Connection
from eights_service.store.kinds import QUEUE


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    queue: Queue
    endpoint_ids: list[int]
    """The bots that it calls."""
    needs: list[str]
    version_id: int | None
    """Set for an admission; a piece has the next five instead."""
    tournament_id: str | None
    match_id: int | None
    entrant_ids: list[int]
    first_deal: int
    deal_count: int
    lease: UUID | None
    worker: str | None
    attempt: int
    errors: int
    crashes: int
    free: bool
    """Whether its lease, or its pause after an error, had run out when this was read."""

    @property
    def deals(self) -> range:
        return range(self.first_deal, self.first_deal + self.deal_count)


@dataclass(frozen=True, slots=True)
class NewJob:
    queue: Queue
    endpoint_ids: list[int]
    needs: list[str]
    version_id: int | None = None
    tournament_id: str | None = None
    match_id: int | None = None
    entrant_ids: Sequence[int] = ()
    deals: range = range(0)


@dataclass(frozen=True, slots=True)
class Backlog:
    admissions: int
    """Versions that are `checking`."""
    games: int
    """Games that running tournaments have still to store."""
    running: int
    """Jobs under a live lease."""


_COLUMNS = """
    id, queue, endpoint_ids, needs, version_id, tournament_id, match_id, entrant_ids, first_deal,
    deal_count, lease, worker, attempt, errors, crashes, held_until <= clock_timestamp() AS free
"""
_LATER = "clock_timestamp() + make_interval(secs => %(seconds)s)"


def _in_a_tournament_that_is(statuses: str) -> str:
    return f"""(jobs.match_id IS NULL OR coalesce((
        SELECT m.status = 'running' AND t.status IN ({statuses})
        FROM matches m JOIN tournaments t ON t.id = m.tournament_id WHERE m.id = jobs.match_id
    ), false))"""


_WANTED_NOW = _in_a_tournament_that_is("'running'")
_WANTED_EVER = _in_a_tournament_that_is("'running', 'failed'")


def lock_queue(conn: Connection, queue: Queue) -> None:
    """Lets one transaction at a time claim from a queue, so that each sees the leases of all before it."""
    conn.execute("SELECT pg_advisory_xact_lock('jobs'::regclass::oid::integer, %s)", [QUEUES.index(queue)])


def of_queue(conn: Connection, queue: Queue) -> list[Job]:
    """Those that are leased, and those that wait to be claimed again; the oldest first."""
    query = f"""
        SELECT {_COLUMNS} FROM jobs
        WHERE queue = %s AND CASE WHEN lease IS NULL THEN {_WANTED_NOW} ELSE true END ORDER BY id
    """
    with conn.cursor(row_factory=class_row(Job)) as cursor:
        return cursor.execute(query, [queue]).fetchall()


def add(conn: Connection, new: NewJob, worker: str, seconds: float) -> Job:
    """Makes a job, already leased to the worker."""
    query = f"""
        INSERT INTO jobs (queue, endpoint_ids, needs, version_id, tournament_id, match_id, entrant_ids,
            first_deal, deal_count, lease, worker, held_until)
        VALUES (%(queue)s, %(endpoint_ids)s::bigint[], %(needs)s::text[], %(version_id)s, %(tournament_id)s,
            %(match_id)s, %(entrant_ids)s::bigint[], %(first_deal)s, %(deal_count)s,
            gen_random_uuid(), %(worker)s, {_LATER})
        RETURNING {_COLUMNS}
    """
    values = {
        "queue": new.queue,
        "endpoint_ids": new.endpoint_ids,
        "needs": new.needs,
        "version_id": new.version_id,
        "tournament_id": new.tournament_id,
        "match_id": new.match_id,
        "entrant_ids": list(new.entrant_ids),
        "first_deal": new.deals.start,
        "deal_count": len(new.deals),
        "worker": worker,
        "seconds": seconds,
    }
    with conn.cursor(row_factory=class_row(Job)) as cursor:
        [job] = cursor.execute(query, values)
    return job


def lease_again(conn: Connection, job_id: int, worker: str, seconds: float) -> Job | None:
    """Leases a waiting job for its next attempt. None if it has gone."""
    query = f"""
        UPDATE jobs SET lease = gen_random_uuid(), worker = %(worker)s, held_until = {_LATER},
            attempt = attempt + 1
        WHERE id = %(id)s AND lease IS NULL RETURNING {_COLUMNS}
    """
    with conn.cursor(row_factory=class_row(Job)) as cursor:
        return cursor.execute(query, {"id": job_id, "worker": worker, "seconds": seconds}).fetchone()


def renew(conn: Connection, job: Job, seconds: float) -> bool:
    """False if the lease is lost, or nobody wants the job's result any longer."""
    query = f"UPDATE jobs SET held_until = {_LATER} WHERE lease = %(lease)s AND {_WANTED_NOW}"
    return conn.execute(query, {"lease": job.lease, "seconds": seconds}).rowcount > 0


def is_wanted(conn: Connection, job: Job) -> bool:
    return conn.execute(f"SELECT FROM jobs WHERE id = %s AND {_WANTED_NOW}", [job.id]).rowcount > 0


def remove(conn: Connection, job: Job) -> bool:
    """The fence of a commit: true at most once for a job, and only for the holder of its lease."""
    return conn.execute("DELETE FROM jobs WHERE lease = %s", [job.lease]).rowcount > 0


def release(
    conn: Connection, job: Job, *, errors: int = 0, crashes: int = 0, pause: float = 0, expired: bool = False
) -> bool:
    """Ends the lease and adds to the job's counts. With `expired`, only if the lease has run out."""
    query = f"""
        UPDATE jobs SET lease = NULL, worker = NULL, held_until = {_LATER},
            errors = errors + %(errors)s, crashes = crashes + %(crashes)s
        WHERE lease = %(lease)s AND (NOT %(expired)s OR held_until <= clock_timestamp())
    """
    values = {"lease": job.lease, "errors": errors, "crashes": crashes, "seconds": pause, "expired": expired}
    return conn.execute(query, values).rowcount > 0


def expired(conn: Connection) -> list[Job]:
    query = f"SELECT {_COLUMNS} FROM jobs WHERE lease IS NOT NULL AND held_until <= clock_timestamp()"
    with conn.cursor(row_factory=class_row(Job)) as cursor:
        return cursor.execute(query).fetchall()


def remove_unwanted(conn: Connection) -> None:
    """Drops the waiting pieces of matches that were cancelled, decided or deleted."""
    conn.execute(f"DELETE FROM jobs WHERE lease IS NULL AND NOT {_WANTED_EVER}")


def remove_admission(conn: Connection, version_id: int) -> None:
    conn.execute("DELETE FROM jobs WHERE version_id = %s", [version_id])


def reset_attempts(conn: Connection, tournament_id: str) -> None:
    """Gives a tournament's pieces a clean record, and ends their pauses."""
    conn.execute(
        """
        UPDATE jobs SET errors = 0, crashes = 0,
            held_until = CASE WHEN lease IS NULL THEN now() ELSE held_until END
        WHERE tournament_id = %s
        """,
        [tournament_id],
    )


def queues_with_work(conn: Connection) -> list[Queue]:
    """Those in which something has still to be claimed."""
    query = f"""
        SELECT queue FROM jobs WHERE lease IS NULL AND held_until <= now() AND {_WANTED_NOW}
        UNION
        SELECT {QUEUE} FROM versions v
        WHERE v.status = 'checking' AND NOT EXISTS (SELECT FROM jobs WHERE version_id = v.id)
        UNION
        SELECT queues.name
        FROM tournaments t, unnest(%s::text[]) queues (name), LATERAL (
            SELECT FROM matches m
            WHERE m.tournament_id = t.id AND m.queue = queues.name
                AND m.status IN ('scheduled', 'running') AND m.deals_cut < m.deals_total
            ORDER BY m.deals_cut, m.id LIMIT 1
        ) uncut
        WHERE t.status = 'running'
    """
    return [queue for (queue,) in conn.execute(query, [list(QUEUES)])]


def backlog(conn: Connection) -> Backlog:
    query = """
        SELECT (SELECT count(*) FROM versions WHERE status = 'checking') AS admissions,
            (SELECT coalesce(sum(games_total - games_done), 0)::bigint FROM tournaments
             WHERE status = 'running') AS games,
            (SELECT count(*) FROM jobs WHERE lease IS NOT NULL AND held_until > now()) AS running
    """
    with conn.cursor(row_factory=class_row(Backlog)) as cursor:
        [found] = cursor.execute(query)
    return found
