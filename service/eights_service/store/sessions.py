"""Signed-in browsers, by the hashes of their secrets."""

from datetime import timedelta

from eights_service.model.users import User
from eights_service.store import users
from eights_service.store.database import Connection


def add(conn: Connection, secret_sha256: bytes, user_id: int, token_sha256: bytes, life: timedelta) -> None:
    query = """INSERT INTO sessions (secret_sha256, user_id, token_sha256, expires_at)
               VALUES (%s, %s, %s, now() + %s)"""
    conn.execute(query, (secret_sha256, user_id, token_sha256, life))


def keep_newest(conn: Connection, user_id: int, count: int) -> None:
    older = "SELECT secret_sha256 FROM sessions WHERE user_id = %s ORDER BY expires_at DESC OFFSET %s"
    conn.execute(f"DELETE FROM sessions WHERE secret_sha256 IN ({older})", (user_id, count))


def find_user(conn: Connection, secret_sha256: bytes) -> User | None:
    """None too if the session has expired, its token has been replaced or its user is disabled."""
    query = f"""SELECT {users.CALLER_COLUMNS}
               FROM sessions s JOIN users u ON u.id = s.user_id AND u.token_sha256 = s.token_sha256
               WHERE s.secret_sha256 = %s AND s.expires_at > now() AND NOT u.disabled"""
    row = conn.execute(query, (secret_sha256,)).fetchone()
    return users.from_row(row) if row else None


def remove(conn: Connection, secret_sha256: bytes) -> None:
    conn.execute("DELETE FROM sessions WHERE secret_sha256 = %s", (secret_sha256,))
