"""Invite codes' hashes, and how often each has been used."""

from dataclasses import dataclass
from datetime import datetime

from eights_service.model.paging import Paging
from eights_service.store.database import Connection


@dataclass(frozen=True, slots=True)
class Invite:
    id: int
    note: str | None
    max_uses: int
    uses: int
    expires_at: datetime | None
    created_at: datetime
    group_id: str | None
    expired: bool


_COLUMNS = "id, note, max_uses, uses, expires_at, created_at, group_id, coalesce(expires_at <= now(), false)"


def add_invite(
    conn: Connection,
    code_sha256: bytes,
    note: str | None,
    max_uses: int,
    expires_at: datetime | None,
    group_id: str | None,
) -> Invite:
    query = f"""INSERT INTO invites (code_sha256, note, max_uses, expires_at, group_id)
                VALUES (%s, %s, %s, %s, %s) RETURNING {_COLUMNS}"""
    [row] = conn.execute(query, (code_sha256, note, max_uses, expires_at, group_id))
    return Invite(*row)


def get_invite(conn: Connection, invite_id: int) -> Invite | None:
    row = conn.execute(f"SELECT {_COLUMNS} FROM invites WHERE id = %s", (invite_id,)).fetchone()
    return Invite(*row) if row else None


def lock_by_code(conn: Connection, code_sha256: bytes) -> Invite | None:
    query = f"SELECT {_COLUMNS} FROM invites WHERE code_sha256 = %s FOR UPDATE"
    row = conn.execute(query, (code_sha256,)).fetchone()
    return Invite(*row) if row else None


def list_invites(conn: Connection, paging: Paging, group_id: str | None) -> list[Invite]:
    query = f"""SELECT {_COLUMNS} FROM invites
                WHERE id > %s AND (%s::text IS NULL OR group_id = %s) ORDER BY id LIMIT %s"""
    rows = conn.execute(query, (paging.cursor or 0, group_id, group_id, paging.fetch))
    return [Invite(*row) for row in rows]


def count_use(conn: Connection, invite_id: int) -> None:
    conn.execute("UPDATE invites SET uses = uses + 1 WHERE id = %s", (invite_id,))


def delete_invite(conn: Connection, invite_id: int) -> None:
    conn.execute("DELETE FROM invites WHERE id = %s", (invite_id,))
