"""The keys with which users have created things."""

from eights_service.store.database import Connection


def claim_key(conn: Connection, user_id: int, key: str, fingerprint: bytes) -> tuple[bytes, str] | None:
    """Take the key, or give the fingerprint and result of its first use.

    Waits for a transaction that has just taken the same key, and takes it if that one rolls back.
    """
    taken = conn.execute(
        "INSERT INTO idempotency_keys (user_id, key, fingerprint) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING",
        (user_id, key, fingerprint),
    )
    if taken.rowcount:
        return None
    query = "SELECT fingerprint, result FROM idempotency_keys WHERE user_id = %s AND key = %s"
    [(first_fingerprint, result)] = conn.execute(query, (user_id, key))
    return first_fingerprint, result


def set_result(conn: Connection, user_id: int, key: str, result: str) -> None:
    conn.execute(
        "UPDATE idempotency_keys SET result = %s WHERE user_id = %s AND key = %s", (result, user_id, key)
    )
