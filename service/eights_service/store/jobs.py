"""Jobs and their leases. A job is a piece of a match, an admission, or bots' thinking for a practice game."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from uuid import UUID

from psycopg.rows import class_row

from eights.kinds import QUEUES
from eights.kinds import Queue as Queue
from eights_service.store.attempts import Ending, Outcome
from eights_service.store.database import Connection
from eights_service.store.matches import Match
from eights_service.store.pauses import JOB_PAUSED

LONG_SECONDS = 4.0
"""Twice what a piece is meant to take."""


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    queue: Queue
    owner_id: int
    endpoint_ids: list[int]
    """The bots that it calls."""
    uploads: int
    version_id: int | None
    """Set for an admission."""
    practice_id: str | None = field(repr=False)
    """Set for a practice game. A piece has the next five instead."""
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
    seconds: float
    """From its last claim until this was read."""
    recalled: bool

    @property
    def is_long(self) -> bool:
        return self.seconds >= LONG_SECONDS

    @property
    def deals(self) -> range:
        return range(self.first_deal, self.first_deal + self.deal_count)


@dataclass(frozen=True, slots=True)
class NewJob:
    queue: Queue
    owner_id: int
    endpoint_ids: list[int]
    uploads: int
    version_id: int | None = None
    practice_id: str | None = None
    match: Match | None = None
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
    id, queue, owner_id, endpoint_ids, uploads, version_id, tournament_id, match_id, entrant_ids, first_deal,
    deal_count, lease, worker, attempt, errors, crashes, held_until <= clock_timestamp() AS free,
    extract(epoch FROM clock_timestamp() - claimed_at)::double precision AS seconds, recalled, practice_id
"""
_LATER = "clock_timestamp() + make_interval(secs => %(seconds)s)"


def _wanted(statuses: str) -> str:
    """SQL about a job. A piece's tournament must have one of the statuses."""
    return f"""CASE
        WHEN jobs.practice_id IS NOT NULL THEN EXISTS (SELECT FROM practice_games WHERE id = jobs.practice_id)
        WHEN jobs.match_id IS NOT NULL THEN coalesce((
            SELECT m.status = 'running' AND t.status IN ({statuses})
            FROM matches m JOIN tournaments t ON t.id = m.tournament_id WHERE m.id = jobs.match_id
        ), false)
        ELSE true
    END"""


_WANTED_NOW = _wanted("'running'")
_WANTED_EVER = _wanted("'running', 'failed'")


def lock_queue(conn: Connection, queue: Queue) -> None:
    """Lets one transaction at a time claim from a queue, so that each sees the leases of all before it."""
    conn.execute("SELECT pg_advisory_xact_lock('jobs'::regclass::oid::integer, %s)", [QUEUES.index(queue)])


def _read(conn: Connection, condition: str, *values: object) -> list[Job]:
    with conn.cursor(row_factory=class_row(Job)) as cursor:
        return cursor.execute(f"SELECT {_COLUMNS} FROM jobs WHERE {condition} ORDER BY id", values).fetchall()


def of_queue(conn: Connection, queue: Queue) -> list[Job]:
    """Those that are leased, and those that wait to be claimed again; the oldest first."""
    return _read(conn, f"queue = %s AND CASE WHEN lease IS NULL THEN {_WANTED_NOW} ELSE true END", queue)


def leased(conn: Connection, queue: Queue) -> list[Job]:
    return _read(conn, "queue = %s AND lease IS NOT NULL", queue)


def with_uploads_on(conn: Connection, worker: str) -> list[Job]:
    return _read(conn, "worker = %s AND uploads > 0", worker)


def add(conn: Connection, new: NewJob, worker: str, seconds: float) -> Job | None:
    """Makes a job, already leased to the worker. None if its version or its game has one after all."""
    query = f"""
        INSERT INTO jobs (queue, owner_id, endpoint_ids, uploads, version_id, tournament_id, match_id,
            entrant_ids, first_deal, deal_count, practice_id, lease, worker, held_until)
        VALUES (%(queue)s, %(owner_id)s, %(endpoint_ids)s::bigint[], %(uploads)s, %(version_id)s,
            %(tournament_id)s, %(match_id)s, %(entrant_ids)s::bigint[], %(first_deal)s, %(deal_count)s,
            %(practice_id)s, gen_random_uuid(), %(worker)s, {_LATER})
        ON CONFLICT DO NOTHING RETURNING {_COLUMNS}
    """
    values = {
        "queue": new.queue,
        "owner_id": new.owner_id,
        "endpoint_ids": new.endpoint_ids,
        "uploads": new.uploads,
        "version_id": new.version_id,
        "practice_id": new.practice_id,
        "tournament_id": new.match.tournament_id if new.match else None,
        "match_id": new.match.id if new.match else None,
        "entrant_ids": new.match.entrant_ids if new.match else [],
        "first_deal": new.deals.start,
        "deal_count": len(new.deals),
        "worker": worker,
        "seconds": seconds,
    }
    with conn.cursor(row_factory=class_row(Job)) as cursor:
        return cursor.execute(query, values).fetchone()


def lease_again(conn: Connection, job_id: int, worker: str, seconds: float) -> Job | None:
    """Leases a waiting job for its next attempt. None if it has gone."""
    query = f"""
        UPDATE jobs SET lease = gen_random_uuid(), worker = %(worker)s, held_until = {_LATER},
            attempt = attempt + 1, claimed_at = clock_timestamp(), recalled = false, down_ids = DEFAULT
        WHERE id = %(id)s AND lease IS NULL RETURNING {_COLUMNS}
    """
    with conn.cursor(row_factory=class_row(Job)) as cursor:
        return cursor.execute(query, {"id": job_id, "worker": worker, "seconds": seconds}).fetchone()


def renew(conn: Connection, job: Job, seconds: float, down_ids: Sequence[int] = ()) -> bool:
    """False if the lease is lost, or the job is not to go on now."""
    query = f"""
        UPDATE jobs SET held_until = {_LATER}, down_ids = %(down_ids)s::bigint[]
        WHERE lease = %(lease)s AND {_WANTED_NOW} AND NOT recalled AND NOT {JOB_PAUSED}
    """
    values = {"lease": job.lease, "seconds": seconds, "down_ids": list(down_ids)}
    return conn.execute(query, values).rowcount > 0


def recall(conn: Connection, job_ids: Collection[int]) -> None:
    """Has their next renewals refused. One that is being committed is left alone."""
    query = """
        UPDATE jobs SET recalled = true
        WHERE id IN (SELECT id FROM jobs WHERE id = ANY(%s::bigint[]) FOR NO KEY UPDATE SKIP LOCKED)
    """
    if job_ids:
        conn.execute(query, [list(job_ids)])


def is_wanted(conn: Connection, job: Job) -> bool:
    return conn.execute(f"SELECT FROM jobs WHERE id = %s AND {_WANTED_NOW}", [job.id]).rowcount > 0


def _end_attempt(conn: Connection, job: Job, ending: Ending, statement: str, **values: object) -> bool:
    """Runs a statement that ends the job's lease, and records the attempt if it did, unless at practice."""
    query = f"""
        WITH ended AS ({statement} RETURNING *), recorded AS (
            INSERT INTO attempts (worker, version_id, tournament_id, match_id, first_deal, deal_count, number,
                started_at, outcome, games, timeouts, unreachable)
            SELECT %(worker)s, version_id, tournament_id, match_id, first_deal, deal_count, attempt,
                claimed_at, %(outcome)s, %(games)s, %(timeouts)s, %(unreachable)s
            FROM ended WHERE practice_id IS NULL
        )
        SELECT FROM ended
    """
    values |= {"lease": job.lease, "worker": job.worker, **asdict(ending)}
    return conn.execute(query, values).rowcount > 0


def remove(conn: Connection, job: Job, ending: Ending) -> bool:
    """The fence of a commit: true at most once for a job, and only for the holder of its lease."""
    return _end_attempt(conn, job, ending, "DELETE FROM jobs WHERE lease = %(lease)s")


def release(conn: Connection, job: Job, outcome: Outcome, *, pause: float = 0) -> bool:
    """Ends the lease and adds to the job's counts. A lease can be `lost` only once it has run out."""
    statement = f"""
        UPDATE jobs SET lease = NULL, worker = NULL, held_until = {_LATER},
            errors = errors + (%(outcome)s = 'error')::integer,
            crashes = crashes + (%(outcome)s IN ('crashed', 'lost'))::integer
        WHERE lease = %(lease)s AND (%(outcome)s <> 'lost' OR held_until <= clock_timestamp())
    """
    return _end_attempt(conn, job, Ending(outcome), statement, seconds=pause)


def expired(conn: Connection) -> list[Job]:
    return _read(conn, "lease IS NOT NULL AND held_until <= clock_timestamp()")


def remove_unwanted(conn: Connection) -> None:
    """Drops the waiting pieces of matches that were cancelled, decided or deleted."""
    conn.execute(f"DELETE FROM jobs WHERE lease IS NULL AND NOT {_WANTED_EVER}")


def remove_admission(conn: Connection, version_id: int) -> None:
    conn.execute("DELETE FROM jobs WHERE version_id = %s", [version_id])


def withdraw_practice(conn: Connection, game_id: str) -> bool:
    """Drops the game's job, if it has one that waits. False if a slot has it."""
    conn.execute("DELETE FROM jobs WHERE practice_id = %s AND lease IS NULL", [game_id])
    return conn.execute("SELECT FROM jobs WHERE practice_id = %s", [game_id]).rowcount == 0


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
