"""What an organiser marks: the students, and the versions that were entered."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from eights_service.model.identities import Identity
from eights_service.store.database import Connection


@dataclass(frozen=True, slots=True)
class Student:
    user_id: int
    name: str
    email: str | None
    ids: Mapping[str, str]
    team: str | None

    @property
    def identity(self) -> Identity:
        return Identity(self.name, self.email, self.ids)


@dataclass(frozen=True, slots=True)
class EnteredWork:
    entrant_id: int
    sha256: str | None
    submitted_at: datetime | None
    """Both are of the pinned version."""
    all_rejected: bool
    """Whether every version that it could stand for was rejected."""
    playing: bool
    """Whether it has games still to play."""


def students(conn: Connection, tournament_id: str, group_id: str | None) -> list[Student]:
    """By name: the group's students. With no group, the server's own players and whoever else has entered."""
    of_group = """
        SELECT m.user_id, u.name, m.email, m.ids, t.name AS team
        FROM members m JOIN users u ON u.id = m.user_id LEFT JOIN teams t ON t.id = m.team_id
        WHERE m.group_id = %s AND m.role = 'student' AND NOT m.dropped
    """
    of_server = """
        SELECT id AS user_id, name, email, ids, NULL AS team FROM users u
        WHERE NOT erased AND (role = 'player' AND NOT disabled AND NOT private OR id IN (
            SELECT b.owner_id FROM entrants e JOIN bots b ON b.id = e.bot_id
            WHERE e.tournament_id = %s AND NOT e.baseline
        ))
    """
    with conn.cursor(row_factory=class_row(Student)) as cursor:
        query = f"{of_group if group_id else of_server} ORDER BY u.name_key"
        return cursor.execute(query, [group_id or tournament_id]).fetchall()


def entered(conn: Connection, tournament_id: str) -> list[EnteredWork]:
    query = """
        SELECT e.id AS entrant_id, v.sha256, v.submitted_at,
            NOT EXISTS (SELECT FROM versions WHERE bot_id = e.bot_id AND status <> 'rejected'
                            AND coalesce(id = e.asked_version_id, true)) AS all_rejected,
            e.id IN (SELECT unnest(entrant_ids) FROM matches WHERE tournament_id = %(id)s AND counts
                         AND status IN ('scheduled', 'running', 'failed')) AS playing
        FROM entrants e LEFT JOIN versions v ON v.id = e.version_id WHERE e.tournament_id = %(id)s
    """
    with conn.cursor(row_factory=class_row(EnteredWork)) as cursor:
        return cursor.execute(query, {"id": tournament_id}).fetchall()


def source(conn: Connection, version_id: int) -> tuple[bytes, datetime]:
    """An upload as it was sent, and when."""
    query = "SELECT source, submitted_at FROM versions WHERE id = %s"
    [(content, submitted_at)] = conn.execute(query, [version_id], binary=True)
    return content, submitted_at
