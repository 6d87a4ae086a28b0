"""Jobs and their leases. A job is a piece of a match, an admission, or bots' thinking for a practice game."""

import json
from collections.abc import Collection, Mapping, Sequence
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
    """In a block, those of all its pieces."""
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
    """Jobs under a live lease, with a block as one."""


_COLUMNS = """
    id, queue, owner_id, endpoint_ids, coalesce(block_uploads, uploads) AS uploads, version_id, tournament_id,
    match_id, entrant_ids, first_deal, deal_count, lease, worker, attempt, errors, crashes,
    held_until <= clock_timestamp() AS free,
    extract(epoch FROM clock_timestamp() - claimed_at)::double precision AS seconds, recalled, practice_id
"""
_ONE_FOR_A_BLOCK = "(block IS NULL OR id IN (SELECT min(id) FROM jobs GROUP BY block))"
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
    """Those that are leased, and those that wait to be claimed again; the oldest first.

    Here and in the next two, a block's first piece stands for it.
    """
    wanted = f"CASE WHEN lease IS NULL THEN {_WANTED_NOW} ELSE {_ONE_FOR_A_BLOCK} END"
    return _read(conn, f"queue = %s AND {wanted}", queue)


def leased(conn: Connection, queue: Queue) -> list[Job]:
    return _read(conn, f"queue = %s AND lease IS NOT NULL AND {_ONE_FOR_A_BLOCK}", queue)


def with_uploads_on(conn: Connection, worker: str) -> list[Job]:
    return _read(conn, f"worker = %s AND coalesce(block_uploads, uploads) > 0 AND {_ONE_FOR_A_BLOCK}", worker)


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


def add_companions(
    conn: Connection, first: Job, uploads_by_match: Mapping[int, int], block_uploads: int
) -> list[Job]:
    """Makes a block of a piece that has just been added, and all that is left to cut of each match.

    The matches must be locked. Gives that piece's job, and then theirs in the order of the mapping.
    """
    query = f"""
        WITH first AS (
            UPDATE jobs SET block = gen_random_uuid(), block_uploads = %(block_uploads)s WHERE id = %(first)s
            RETURNING *
        ), cut AS (
            UPDATE matches SET deals_cut = deals_total, status = 'running' WHERE id = ANY(%(ids)s::bigint[])
        ), added AS (
            INSERT INTO jobs (queue, owner_id, endpoint_ids, uploads, tournament_id, match_id, entrant_ids,
                first_deal, deal_count, lease, worker, held_until, block, block_uploads)
            SELECT f.queue, f.owner_id, '{{}}', chosen.uploads, f.tournament_id, m.id, m.entrant_ids,
                m.deals_cut, m.deals_total - m.deals_cut, gen_random_uuid(), f.worker, f.held_until,
                f.block, f.block_uploads
            FROM first f, unnest(%(ids)s::bigint[], %(uploads)s::integer[]) chosen (id, uploads)
            JOIN matches m USING (id)
            RETURNING *
        )
        SELECT {_COLUMNS} FROM (SELECT * FROM first UNION ALL SELECT * FROM added) block
        ORDER BY array_position(%(ids)s::bigint[], match_id) NULLS FIRST
    """
    values = {
        "first": first.id,
        "block_uploads": block_uploads,
        "ids": list(uploads_by_match),
        "uploads": list(uploads_by_match.values()),
    }
    with conn.cursor(row_factory=class_row(Job)) as cursor:
        return cursor.execute(query, values).fetchall()


def lease_again(conn: Connection, job_id: int, worker: str, seconds: float) -> Job | None:
    """Leases a waiting job for its next attempt. None if it has gone."""
    query = f"""
        UPDATE jobs SET lease = gen_random_uuid(), worker = %(worker)s, held_until = {_LATER},
            attempt = attempt + 1, claimed_at = clock_timestamp(), recalled = false, down_ids = DEFAULT
        WHERE id = %(id)s AND lease IS NULL RETURNING {_COLUMNS}
    """
    with conn.cursor(row_factory=class_row(Job)) as cursor:
        return cursor.execute(query, {"id": job_id, "worker": worker, "seconds": seconds}).fetchone()


def renew(conn: Connection, held: Sequence[Job], seconds: float, down_ids: Sequence[int] = ()) -> list[Job]:
    """Gives those that may go on: not one whose lease is lost, or that is not wanted now."""
    query = f"""
        UPDATE jobs SET held_until = {_LATER}, down_ids = %(down_ids)s::bigint[]
        WHERE id IN (
            SELECT id FROM jobs
            WHERE lease = ANY(%(leases)s::uuid[]) AND {_WANTED_NOW} AND NOT recalled AND NOT {JOB_PAUSED}
            ORDER BY id FOR NO KEY UPDATE
        )
        RETURNING id
    """
    values = {"leases": [job.lease for job in held], "seconds": seconds, "down_ids": list(down_ids)}
    renewed = {job_id for (job_id,) in conn.execute(query, values)}
    return [job for job in held if job.id in renewed]


def recall(conn: Connection, job_ids: Collection[int]) -> None:
    """Has their next renewals refused, with the rest of their blocks. One that is being committed is left."""
    query = """
        UPDATE jobs SET recalled = true WHERE id IN (
            SELECT id FROM jobs
            WHERE id = ANY(%(ids)s::bigint[])
                OR block IN (SELECT block FROM jobs WHERE id = ANY(%(ids)s::bigint[]))
            FOR NO KEY UPDATE SKIP LOCKED
        )
    """
    if job_ids:
        conn.execute(query, {"ids": list(job_ids)})


def is_wanted(conn: Connection, job: Job) -> bool:
    return conn.execute(f"SELECT FROM jobs WHERE id = %s AND {_WANTED_NOW}", [job.id]).rowcount > 0


def _end_attempts(
    conn: Connection, endings: Sequence[tuple[Job, Ending]], statement: str, **values: object
) -> set[int]:
    """Ends leases, records the attempts unless at practice, and gives the ids of the jobs that it ended.

    The statement changes the jobs that are in `held`.
    """
    query = f"""
        WITH held AS (
            SELECT jobs.id, worker, outcome, games, timeouts, unreachable
            FROM jobs JOIN json_to_recordset(%(endings)s)
                AS given (lease uuid, outcome text, games integer, timeouts integer, unreachable integer)
                USING (lease)
            ORDER BY id FOR UPDATE OF jobs
        ), ended AS ({statement} RETURNING jobs.*), recorded AS (
            INSERT INTO attempts (worker, version_id, tournament_id, match_id, first_deal, deal_count, number,
                started_at, outcome, games, timeouts, unreachable)
            SELECT held.worker, version_id, tournament_id, match_id, first_deal, deal_count, attempt,
                claimed_at, outcome, games, timeouts, unreachable
            FROM ended JOIN held USING (id) WHERE practice_id IS NULL ORDER BY id
        )
        SELECT id FROM ended
    """
    given = [{"lease": job.lease, **asdict(ending)} for job, ending in endings]
    return {job_id for (job_id,) in conn.execute(query, values | {"endings": json.dumps(given, default=str)})}


def remove_all(conn: Connection, endings: Sequence[tuple[Job, Ending]]) -> set[int]:
    """The fence of a commit. It gives a job's id at most once, and only to the holder of its lease."""
    return _end_attempts(conn, endings, "DELETE FROM jobs USING held WHERE jobs.id = held.id")


def remove(conn: Connection, job: Job, ending: Ending) -> bool:
    return bool(remove_all(conn, [(job, ending)]))


def release(conn: Connection, job: Job, outcome: Outcome, *, pause: float = 0) -> bool:
    """Ends the lease and adds to the job's counts. A lease can be `lost` only once it has run out."""
    statement = f"""
        UPDATE jobs SET lease = NULL, worker = NULL, block = NULL, block_uploads = NULL,
            held_until = {_LATER}, errors = errors + (outcome = 'error')::integer,
            crashes = crashes + (outcome IN ('crashed', 'lost'))::integer
        FROM held WHERE jobs.id = held.id AND (outcome <> 'lost' OR held_until <= clock_timestamp())
    """
    return bool(_end_attempts(conn, [(job, Ending(outcome))], statement, seconds=pause))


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
    query = f"""
        SELECT (SELECT count(*) FROM versions WHERE status = 'checking') AS admissions,
            (SELECT coalesce(sum(games_total - games_done), 0)::bigint FROM tournaments
             WHERE status = 'running') AS games,
            (SELECT count(*) FROM jobs
             WHERE lease IS NOT NULL AND held_until > now() AND {_ONE_FOR_A_BLOCK}) AS running
    """
    with conn.cursor(row_factory=class_row(Backlog)) as cursor:
        [found] = cursor.execute(query)
    return found
