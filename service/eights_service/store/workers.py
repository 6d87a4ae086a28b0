"""Workers' heartbeats, and what the live ones can do between them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from psycopg.rows import class_row
from psycopg.types.json import Jsonb

from eights.kinds import SANDBOX
from eights_service.store.database import Connection

APPLICATION_NAME = "eights-worker"
"""What a worker's sessions are called in Postgres."""


@dataclass(frozen=True, slots=True)
class Worker:
    """One `eights-server worker`, with all its processes."""

    name: str
    slots: int
    http_slots: int
    sandbox_problem: str | None
    """Why it can't run uploads; None if it has proved its sandbox."""
    language_problems: Mapping[str, str] = field(default_factory=dict)
    """By language, why it can't run those uploads although it has a sandbox."""

    @property
    def lacks(self) -> frozenset[str]:
        """Of the things that a kind of bot `needs`."""
        return frozenset([SANDBOX] if self.sandbox_problem else self.language_problems)


@dataclass(frozen=True, slots=True)
class Capacity:
    """The live workers, summed."""

    workers: int
    slots: int
    http_slots: int
    sandbox: bool
    """Whether any of them has proved its sandbox."""
    sandbox_problem: str | None
    """Set only if there are live workers and none has a sandbox."""


def beat(conn: Connection, worker: Worker, seconds: float) -> None:
    """Says that the worker is alive, and is to be believed for `seconds`."""
    conn.execute(
        """
        INSERT INTO workers (name, slots, http_slots, sandbox_problem, language_problems, alive_until)
        VALUES (%s, %s, %s, %s, %s, now() + make_interval(secs => %s))
        ON CONFLICT (name) DO UPDATE SET alive_until = excluded.alive_until
        """,
        [
            worker.name,
            worker.slots,
            worker.http_slots,
            worker.sandbox_problem,
            Jsonb(worker.language_problems),
            seconds,
        ],
    )


def forget(conn: Connection, name: str) -> None:
    conn.execute("DELETE FROM workers WHERE name = %s", [name])


def forget_dead(conn: Connection) -> None:
    conn.execute("DELETE FROM workers WHERE alive_until < now()")


def live(conn: Connection) -> list[Worker]:
    query = """
        SELECT name, slots, http_slots, sandbox_problem, language_problems FROM workers
        WHERE alive_until > now() ORDER BY name
    """
    with conn.cursor(row_factory=class_row(Worker)) as cursor:
        return cursor.execute(query).fetchall()


def capacity(conn: Connection) -> Capacity:
    query = """
        SELECT count(*) AS workers, coalesce(sum(slots), 0) AS slots,
            coalesce(sum(http_slots), 0) AS http_slots, count(*) > count(sandbox_problem) AS sandbox,
            CASE WHEN count(*) = count(sandbox_problem) THEN min(sandbox_problem) END AS sandbox_problem
        FROM workers WHERE alive_until > now()
    """
    with conn.cursor(row_factory=class_row(Capacity)) as cursor:
        [found] = cursor.execute(query)
    return found


def end_frozen_sessions(conn: Connection, seconds: float) -> int:
    """Ends workers' sessions that have kept Postgres waiting this long inside a transaction.

    A frozen or unplugged worker would otherwise hold its locks for ever. Postgres's own timeouts do not
    fire while it waits for the rest of a COPY. Returns how many there were.
    """
    query = """
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND usename = current_user AND application_name = %s
            AND xact_start IS NOT NULL AND wait_event_type = 'Client'
            AND state_change < now() - make_interval(secs => %s)
    """
    return conn.execute(query, [APPLICATION_NAME, seconds]).rowcount
