"""The keys with which users have created things."""

from datetime import timedelta

from eights_service.store.database import Connection

KEPT_FOR = timedelta(days=1)
MOST_KEPT = 10_000


def claim_key(conn: Connection, user_id: int, key: str, fingerprint: bytes) -> tuple[bytes, str] | None:
    """Take the key, or give the fingerprint and result of its first use.

    Waits for a transaction that has just taken the same key, and takes it if that one rolls back. The user's
    expired keys go first, with their oldest past MOST_KEPT.
    """
    conn.execute(
        """DELETE FROM idempotency_keys WHERE (user_id, key) IN (
               SELECT user_id, key FROM idempotency_keys
               WHERE user_id = %(user)s AND created_at < greatest(now() - %(age)s, (
                   SELECT created_at FROM idempotency_keys WHERE user_id = %(user)s
                   ORDER BY created_at DESC OFFSET %(most)s - 1 LIMIT 1))
               FOR UPDATE SKIP LOCKED)""",
        {"user": user_id, "age": KEPT_FOR, "most": MOST_KEPT},
    )
    [(first_fingerprint, result)] = conn.execute(
        """INSERT INTO idempotency_keys (user_id, key, fingerprint) VALUES (%s, %s, %s)
           ON CONFLICT (user_id, key) DO UPDATE SET key = excluded.key RETURNING fingerprint, result""",
        (user_id, key, fingerprint),
    )
    return None if result is None else (first_fingerprint, result)


def set_result(conn: Connection, user_id: int, key: str, result: str) -> None:
    conn.execute(
        "UPDATE idempotency_keys SET result = %s WHERE user_id = %s AND key = %s", (result, user_id, key)
    )
