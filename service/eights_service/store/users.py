"""Users and their tokens' hashes."""

from eights_service.model.names import name_key
from eights_service.model.paging import Paging
from eights_service.model.users import User
from eights_service.store.database import Connection

_COLUMNS = "id, name, role, email, disabled, created_at"


def _one(conn: Connection, query: str, *values: object) -> User | None:
    row = conn.execute(query, values).fetchone()
    return User(*row) if row else None


def add_user(conn: Connection, name: str, role: str, email: str | None, token_sha256: bytes) -> User | None:
    """None if the name is taken."""
    return _one(
        conn,
        f"""INSERT INTO users (name, name_key, role, email, token_sha256) VALUES (%s, %s, %s, %s, %s)
            ON CONFLICT (name_key) DO NOTHING RETURNING {_COLUMNS}""",
        *(name, name_key(name), role, email, token_sha256),
    )


def find_by_name(conn: Connection, name: str) -> User | None:
    return _one(conn, f"SELECT {_COLUMNS} FROM users WHERE name_key = %s", name_key(name))


def find_by_token(conn: Connection, token_sha256: bytes) -> User | None:
    return _one(conn, f"SELECT {_COLUMNS} FROM users WHERE token_sha256 = %s", token_sha256)


def list_users(conn: Connection, paging: Paging) -> list[User]:
    query = f"SELECT {_COLUMNS} FROM users WHERE id > %s ORDER BY id LIMIT %s"
    return [User(*row) for row in conn.execute(query, (paging.cursor or 0, paging.fetch))]


def lock_all_users(conn: Connection) -> list[User]:
    """Every user. Until the transaction ends nobody else can add or change one."""
    conn.execute("LOCK TABLE users IN SHARE ROW EXCLUSIVE MODE")
    return [User(*row) for row in conn.execute(f"SELECT {_COLUMNS} FROM users")]


def lock_user(conn: Connection, user_id: int) -> None:
    """Make one user's transactions take turns, so that a quota is counted before it is spent."""
    conn.execute("SELECT FROM users WHERE id = %s FOR NO KEY UPDATE", (user_id,))


def set_token(conn: Connection, user_id: int, token_sha256: bytes) -> None:
    conn.execute("UPDATE users SET token_sha256 = %s WHERE id = %s", (token_sha256, user_id))


def save_user(conn: Connection, user: User) -> None:
    conn.execute(
        "UPDATE users SET role = %s, email = %s, disabled = %s WHERE id = %s",
        (user.role, user.email, user.disabled, user.id),
    )
