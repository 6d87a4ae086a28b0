"""One-time sign-in links, by the hashes of their codes."""

from collections.abc import Mapping
from datetime import timedelta

from eights_service.store.database import Connection


def add(conn: Connection, user_ids: Mapping[bytes, int], issuer_id: int | None, life: timedelta) -> None:
    """Takes a user's id for each code's hash."""
    conn.execute(
        "DELETE FROM sign_in_links WHERE expires_at <= now() AND user_id = ANY(%s::bigint[])",
        [list(user_ids.values())],
    )
    query = """INSERT INTO sign_in_links (issuer_id, expires_at, code_sha256, user_id)
               SELECT %s, now() + %s, * FROM unnest(%s::bytea[], %s::bigint[])"""
    conn.execute(query, [issuer_id, life, list(user_ids), list(user_ids.values())])


def find(conn: Connection, code_sha256: bytes) -> tuple[int, int | None] | None:
    """The ids of its user and its issuer, unless it is used or has expired."""
    query = "SELECT user_id, issuer_id FROM sign_in_links WHERE code_sha256 = %s AND expires_at > now()"
    row = conn.execute(query, [code_sha256]).fetchone()
    return (row[0], row[1]) if row else None


def withdraw_all(conn: Connection, user_id: int) -> None:
    conn.execute("DELETE FROM sign_in_links WHERE user_id = %s", [user_id])
    conn.execute("UPDATE users SET link_mailed_at = NULL WHERE id = %s", [user_id])


def note_use(conn: Connection, user_id: int) -> None:
    conn.execute("UPDATE users SET link_used_at = now() WHERE id = %s", [user_id])


def forget_use(conn: Connection, user_id: int) -> None:
    """For someone whose token has ended, so that they are listed as needing a link."""
    conn.execute("UPDATE users SET link_used_at = NULL WHERE id = %s", [user_id])
    conn.execute("DELETE FROM sessions WHERE user_id = %s", [user_id])


def note_mailing(conn: Connection, user_id: int) -> None:
    conn.execute("UPDATE users SET link_mailed_at = now() WHERE id = %s", [user_id])


def count_expiring_within(conn: Connection, user_id: int, time: timedelta) -> int:
    query = "SELECT FROM sign_in_links WHERE user_id = %s AND expires_at BETWEEN now() AND now() + %s"
    return conn.execute(query, [user_id, time]).rowcount
