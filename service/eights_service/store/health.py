"""What Postgres says of its own state, and of the work in hand."""

from eights_service.store.database import Connection


def is_read_only(conn: Connection) -> bool:
    return conn.execute("SHOW transaction_read_only").fetchone() == ("on",)


def set_read_only(conn: Connection, read_only: bool) -> None:
    """For every session, from its next transaction on. It takes a superuser, and outlasts a restart."""
    change = "SET default_transaction_read_only = on" if read_only else "RESET default_transaction_read_only"
    conn.execute(f"ALTER SYSTEM {change}")
    conn.execute("SELECT pg_reload_conf()")


def busy_queues(conn: Connection) -> set[str]:
    """Those in which some job is being done."""
    query = "SELECT DISTINCT queue FROM jobs WHERE lease IS NOT NULL AND held_until > now()"
    return {queue for (queue,) in conn.execute(query)}
