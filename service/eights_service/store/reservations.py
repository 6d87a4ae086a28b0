"""Memory that one of a worker's queues is waiting for. It is counted in uploads."""

from eights.kinds import Queue
from eights_service.store.database import Connection


def lock_worker(conn: Connection, worker: str) -> None:
    """Lets one transaction at a time spend a worker's memory. Take it after the queue's lock."""
    conn.execute(
        "SELECT pg_advisory_xact_lock('reservations'::regclass::oid::integer, hashtext(%s))", [worker]
    )


def of_worker(conn: Connection, worker: str) -> dict[Queue, int]:
    query = "SELECT queue, uploads FROM reservations WHERE worker = %s AND held_until > clock_timestamp()"
    return dict(conn.execute(query, [worker]).fetchall())


def reserve(conn: Connection, worker: str, queue: Queue, uploads: int, seconds: float) -> None:
    conn.execute(
        """
        INSERT INTO reservations VALUES (%s, %s, %s, clock_timestamp() + make_interval(secs => %s))
        ON CONFLICT (worker) DO UPDATE
        SET queue = excluded.queue, uploads = excluded.uploads, held_until = excluded.held_until
        """,
        [worker, queue, uploads, seconds],
    )


def remove(conn: Connection, worker: str) -> None:
    conn.execute("DELETE FROM reservations WHERE worker = %s", [worker])


def remove_expired(conn: Connection) -> None:
    conn.execute("DELETE FROM reservations WHERE held_until < now()")
