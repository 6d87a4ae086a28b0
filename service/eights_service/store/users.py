"""Users and their tokens' hashes. One who is erased is found by nothing here."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from psycopg.types.json import Jsonb

from eights_service.model.names import name_key
from eights_service.model.paging import Paging
from eights_service.model.users import Membership, User
from eights_service.store.access import TOKEN_OPENS_GROUP
from eights_service.store.database import Connection

_COLUMNS = """
    u.id, u.name, u.role, u.email, u.disabled, u.created_at, u.ids, u.private, u.display_name,
    (SELECT json_agg(json_build_array(g.id, g.name, m.role, g.archived, t.id, t.name) ORDER BY g.position)
     FROM members m JOIN groups g ON g.id = m.group_id LEFT JOIN teams t ON t.id = m.team_id
     WHERE m.user_id = u.id AND NOT m.dropped AND {})
"""
COLUMNS = _COLUMNS.format("true")
"""Of the user `u`, for `from_row`."""
CALLER_COLUMNS = _COLUMNS.format(TOKEN_OPENS_GROUP)
"""The same, with only the memberships that their token opens."""


def from_row(row: Sequence[Any]) -> User:
    *own, memberships = row
    return User(*own, memberships=tuple(Membership(*each) for each in memberships or ()))  # type: ignore[misc]


def _where(conn: Connection, condition: str, *values: object, columns: str = COLUMNS) -> list[User]:
    query = f"SELECT {columns} FROM users u WHERE NOT erased AND {condition}"
    return [from_row(row) for row in conn.execute(query, values)]


def _changeable(user: User) -> dict[str, object]:
    return {
        "name": user.name,
        "name_key": name_key(user.name),
        "role": user.role,
        "email": user.email,
        "disabled": user.disabled,
        "ids": dict(user.ids),
        "private": user.private,
        "display_name": user.display_name,
        "display_key": user.display_name and name_key(user.display_name),
    }


def add_users(conn: Connection, users: Sequence[User], tokens_sha256: Sequence[bytes]) -> list[User]:
    """Gives them with their ids, in order, without any whose name is taken."""
    rows = [
        {**_changeable(user), "token_sha256": f"\\x{token.hex()}"}
        for user, token in zip(users, tokens_sha256, strict=True)
    ]
    columns = "name, name_key, role, email, disabled, ids, private, display_name, display_key, token_sha256"
    query = f"""
        INSERT INTO users AS u ({columns}) SELECT {columns} FROM jsonb_populate_recordset(NULL::users, %s)
        ON CONFLICT (name_key) DO NOTHING RETURNING {COLUMNS}"""
    return sorted(map(from_row, conn.execute(query, [Jsonb(rows)])), key=lambda user: user.id)


def get(conn: Connection, user_id: int) -> User | None:
    return next(iter(_where(conn, "id = %s", user_id)), None)


def by_ids(conn: Connection, user_ids: Sequence[int]) -> dict[int, User]:
    return {user.id: user for user in _where(conn, "id = ANY(%s::bigint[])", list(user_ids))}


def find_by_name(conn: Connection, name: str) -> User | None:
    return next(iter(_where(conn, "name_key = %s", name_key(name))), None)


def find_by_token(conn: Connection, token_sha256: bytes) -> User | None:
    return next(iter(_where(conn, "token_sha256 = %s", token_sha256, columns=CALLER_COLUMNS)), None)


def get_as_caller(conn: Connection, user_id: int) -> User | None:
    """As their token finds them."""
    return next(iter(_where(conn, "id = %s", user_id, columns=CALLER_COLUMNS)), None)


def is_younger_than(conn: Connection, user_id: int, age: timedelta) -> bool:
    return bool(_where(conn, "id = %s AND created_at > now() - %s", user_id, age))


def find_by_email(conn: Connection, email: str) -> list[User]:
    return _where(conn, "lower(email) = lower(%s)", email)


def is_shown_as(conn: Connection, name: str, but: int) -> bool:
    """Whether players see some other user by this name."""
    query = "SELECT FROM users WHERE coalesce(display_key, name_key) = %s AND id <> %s"
    return conn.execute(query, (name_key(name), but)).rowcount > 0


def name_keys(conn: Connection) -> set[str]:
    """Of every name and display name."""
    query = "SELECT name_key FROM users UNION ALL SELECT display_key FROM users WHERE display_key IS NOT NULL"
    return {key for (key,) in conn.execute(query)}


def list_users(conn: Connection, paging: Paging) -> list[User]:
    return _where(conn, "id > %s ORDER BY id LIMIT %s", paging.cursor or 0, paging.fetch)


def hold_all_users(conn: Connection) -> None:
    """Until the transaction ends nobody else can add or change a user. Take it before any other lock."""
    conn.execute("LOCK TABLE users IN SHARE ROW EXCLUSIVE MODE")


def lock_all_users(conn: Connection) -> list[User]:
    """Every user, under `hold_all_users`."""
    hold_all_users(conn)
    return _where(conn, "true")


def lock_user(conn: Connection, user_id: int) -> None:
    """Make one user's transactions take turns, so that a quota is counted before it is spent."""
    conn.execute("SELECT FROM users WHERE id = %s FOR NO KEY UPDATE", (user_id,))


def set_token(conn: Connection, user_id: int, token_sha256: bytes) -> None:
    conn.execute("UPDATE users SET token_sha256 = %s WHERE id = %s", (token_sha256, user_id))


def save_user(conn: Connection, user: User) -> None:
    values = {**_changeable(user), "ids": Jsonb(dict(user.ids))}
    changes = ", ".join(f"{column} = %({column})s" for column in values)
    conn.execute(f"UPDATE users SET {changes} WHERE id = %(id)s", {**values, "id": user.id})


def outdate_standings(conn: Connection, user_ids: Sequence[int]) -> None:
    """For when the names that their bots are shown with have changed."""
    query = """
        UPDATE tournaments SET revision = revision + 1 WHERE id IN (
            SELECT e.tournament_id FROM entrants e JOIN bots b ON b.id = e.bot_id
            WHERE b.owner_id = ANY(%s::bigint[]))"""
    conn.execute(query, [list(user_ids)])
