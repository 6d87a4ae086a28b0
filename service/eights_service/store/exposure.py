"""Which member of staff could hold an account's token, or read the mail that is sent to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from eights_service.store.access import EMAIL_OPENS_GROUP
from eights_service.store.database import Connection


@dataclass(frozen=True, slots=True)
class Exposure:
    token_shown_to: int | None
    token_came_by_mail: bool
    """Whether it came from a link to the account's present email, which staff set."""
    email_set_by: int | None
    email_opens_every_group: bool


def of_users(conn: Connection, user_ids: Sequence[int]) -> dict[int, Exposure]:
    query = f"""
        SELECT id, token_shown_to, coalesce(token_mailed_to = email, false), email_set_by,
            NOT EXISTS (SELECT FROM members m WHERE m.user_id = u.id AND NOT {EMAIL_OPENS_GROUP})
        FROM users u WHERE id = ANY(%s::bigint[])"""
    return {user_id: Exposure(*rest) for user_id, *rest in conn.execute(query, [list(user_ids)])}


def of_user(conn: Connection, user_id: int) -> Exposure:
    return of_users(conn, [user_id])[user_id]


def note_token_shown(conn: Connection, user_ids: Sequence[int], staff_id: int | None) -> None:
    query = "UPDATE users SET token_shown_to = %s, token_mailed_to = NULL WHERE id = ANY(%s::bigint[])"
    conn.execute(query, [staff_id, list(user_ids)])


def note_token_mailed(conn: Connection, user_id: int) -> None:
    query = """
        UPDATE users SET token_shown_to = email_set_by,
            token_mailed_to = CASE WHEN email_set_by IS NOT NULL THEN email END
        WHERE id = %s"""
    conn.execute(query, [user_id])


def note_email_set(conn: Connection, user_ids: Sequence[int], staff_id: int | None) -> None:
    conn.execute(
        "UPDATE users SET email_set_by = %s WHERE id = ANY(%s::bigint[])", [staff_id, list(user_ids)]
    )
