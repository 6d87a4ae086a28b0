"""What an organiser marks: the players, and the versions that were pinned."""

from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from eights_service.store.database import Connection


@dataclass(frozen=True, slots=True)
class Student:
    user_id: int
    name: str
    email: str | None


@dataclass(frozen=True, slots=True)
class PinnedVersion:
    entrant_id: int
    sha256: str | None
    submitted_at: datetime


def students(conn: Connection, tournament_id: str) -> list[Student]:
    """By name: every player who is not disabled, and anyone else who has an entrant."""
    query = """
        SELECT id AS user_id, name, email FROM users
        WHERE (role = 'player' AND NOT disabled) OR id IN (
            SELECT b.owner_id FROM entrants e JOIN bots b ON b.id = e.bot_id
            WHERE e.tournament_id = %s AND NOT e.baseline
        )
        ORDER BY name_key
    """
    with conn.cursor(row_factory=class_row(Student)) as cursor:
        return cursor.execute(query, [tournament_id]).fetchall()


def pinned(conn: Connection, tournament_id: str) -> list[PinnedVersion]:
    query = """
        SELECT e.id AS entrant_id, v.sha256, v.submitted_at
        FROM entrants e JOIN versions v ON v.id = e.version_id WHERE e.tournament_id = %s
    """
    with conn.cursor(row_factory=class_row(PinnedVersion)) as cursor:
        return cursor.execute(query, [tournament_id]).fetchall()


def source(conn: Connection, version_id: int) -> tuple[bytes, datetime]:
    """An upload as it was sent, and when."""
    query = "SELECT source, submitted_at FROM versions WHERE id = %s"
    [(content, submitted_at)] = conn.execute(query, [version_id], binary=True)
    return content, submitted_at
