"""Groups and their members."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from psycopg.rows import class_row
from psycopg.types.json import Jsonb

from eights_service.model.identities import Identity
from eights_service.model.names import name_key, random_word
from eights_service.model.paging import Paging
from eights_service.model.users import User
from eights_service.store.access import TOKEN_OPENS_GROUP, Viewer
from eights_service.store.database import Connection
from eights_service.store.extensions import WAITS

RANDOM_BOT_NAME = re.compile("(bot|team)-[2-9b-df-hjkmnp-tvwxz]{7}")


@dataclass(frozen=True, slots=True)
class Group:
    id: str
    position: int
    name: str
    team_size: int | None
    students_form_teams: bool
    archived: bool
    created_at: datetime
    students: int
    staff: int


@dataclass(frozen=True, slots=True)
class Member:
    user_id: int
    name: str
    role: str
    email: str | None = None
    ids: Mapping[str, str] = field(default_factory=dict)
    team_id: int | None = None
    team: str | None = None
    display_name: str | None = None
    dropped: bool = False
    signed_in: bool = False
    """Whether they have used a link, signed in to the pages or submitted a bot, and their token opens it."""
    link_mailed_at: datetime | None = None

    @property
    def identity(self) -> Identity:
        return Identity(self.name, self.email, self.ids)


@dataclass(frozen=True, slots=True)
class Reach:
    """Where an account has, or has had, any rights."""

    groups: list[str]
    beyond_groups: bool


_GROUPS = """
    SELECT g.*, count(*) FILTER (WHERE m.role = 'student') AS students,
        count(*) FILTER (WHERE m.role = 'staff') AS staff
    FROM groups g LEFT JOIN members m ON m.group_id = g.id AND NOT m.dropped
"""
_MEMBERS = f"""
    SELECT m.user_id, u.name, m.role, m.email, m.ids, m.team_id, t.name AS team, m.dropped,
        coalesce(u.display_name, u.name) AS display_name, u.link_mailed_at,
        (u.link_used_at IS NOT NULL OR EXISTS (SELECT FROM sessions WHERE user_id = u.id)
            OR EXISTS (SELECT FROM bots WHERE owner_id = u.id)) AND {TOKEN_OPENS_GROUP} AS signed_in
    FROM members m JOIN users u ON u.id = m.user_id LEFT JOIN teams t ON t.id = m.team_id
    WHERE m.group_id = %s
"""


def add(conn: Connection, name: str) -> str:
    group_id = random_word(10)
    conn.execute("INSERT INTO groups (id, name) VALUES (%s, %s)", [group_id, name])
    return group_id


def get(conn: Connection, group_id: str) -> Group | None:
    with conn.cursor(row_factory=class_row(Group)) as cursor:
        return cursor.execute(f"{_GROUPS} WHERE g.id = %s GROUP BY g.id", [group_id]).fetchone()


def lock(conn: Connection, group_id: str) -> None:
    """Every change to its members and teams is made under this lock."""
    conn.execute("SELECT FROM groups WHERE id = %s FOR NO KEY UPDATE", [group_id])


def save(conn: Connection, group: Group) -> None:
    query = (
        "UPDATE groups SET name = %s, team_size = %s, students_form_teams = %s, archived = %s WHERE id = %s"
    )
    conn.execute(query, [group.name, group.team_size, group.students_form_teams, group.archived, group.id])


def newest_first(conn: Connection, viewer: Viewer, paging: Paging) -> list[Group]:
    query = f"""{_GROUPS}
        WHERE (%(viewer_is_admin)s OR g.id = ANY(%(viewer_groups)s))
            AND (%(before)s::bigint IS NULL OR g.position < %(before)s)
        GROUP BY g.id ORDER BY g.position DESC LIMIT %(limit)s"""
    with conn.cursor(row_factory=class_row(Group)) as cursor:
        return cursor.execute(
            query, {"before": paging.cursor, "limit": paging.fetch, **viewer.values}
        ).fetchall()


def members(conn: Connection, group_id: str, *, dropped_too: bool = False) -> list[Member]:
    """By name."""
    with conn.cursor(row_factory=class_row(Member)) as cursor:
        query = f"{_MEMBERS} AND (%s OR NOT m.dropped) ORDER BY u.name_key"
        return cursor.execute(query, [group_id, dropped_too]).fetchall()


def find_member(conn: Connection, group_id: str, name: str) -> Member | None:
    with conn.cursor(row_factory=class_row(Member)) as cursor:
        query = f"{_MEMBERS} AND NOT m.dropped AND u.name_key = %s"
        return cursor.execute(query, [group_id, name_key(name)]).fetchone()


def was_dropped(conn: Connection, group_id: str, user_id: int) -> bool:
    query = "SELECT FROM members WHERE group_id = %s AND user_id = %s AND dropped"
    return conn.execute(query, [group_id, user_id]).rowcount > 0


def save_members(conn: Connection, group_id: str, some: Sequence[Member]) -> None:
    """Adds or changes each, with their role, email, ids and whether they are dropped."""
    rows = [
        {
            **{column: getattr(each, column) for column in ("user_id", "role", "email", "dropped")},
            **{"ids": dict(each.ids), "bot_name": new_bot_name()},
        }
        for each in some
    ]
    query = """
        INSERT INTO members (group_id, user_id, role, email, ids, dropped, bot_name)
        SELECT %s, user_id, role, email, ids, dropped, bot_name
            FROM jsonb_populate_recordset(NULL::members, %s)
        ON CONFLICT (group_id, user_id) DO UPDATE
        SET role = excluded.role, email = excluded.email, ids = excluded.ids, dropped = excluded.dropped"""
    conn.execute(query, [group_id, Jsonb(rows)])


def follow_account(conn: Connection, before: User, after: User) -> None:
    """Carries a change of a user's email or ids to each list that had them as the account did."""
    query = """
        UPDATE members SET email = CASE WHEN email IS NOT DISTINCT FROM %s THEN %s ELSE email END,
            ids = CASE WHEN ids <@ %s AND %s THEN %s ELSE ids END
        WHERE user_id = %s"""
    ids = [Jsonb(dict(before.ids)), before.ids != after.ids, Jsonb(dict(after.ids))]
    conn.execute(query, [before.email, after.email, *ids, after.id])


def new_bot_name(prefix: str = "bot") -> str:
    return f"{prefix}-{random_word(7)}"


def reach_of(conn: Connection, user_ids: Sequence[int]) -> dict[int, Reach]:
    """An admin's reaches beyond groups, as does that of anyone who competes outside them."""
    query = """
        SELECT u.id, ARRAY(SELECT group_id FROM members WHERE user_id = u.id),
            u.role = 'admin' OR NOT u.private OR EXISTS (
                SELECT FROM bots b
                JOIN entrants e ON e.bot_id = b.id JOIN tournaments t ON t.id = e.tournament_id
                WHERE b.owner_id = u.id AND t.group_id IS NULL AND t.owner_id <> u.id AND b.team_id IS NULL)
        FROM users u WHERE u.id = ANY(%s::bigint[])"""
    return {user_id: Reach(*rest) for user_id, *rest in conn.execute(query, [list(user_ids)])}


def withdraw_entries(conn: Connection, group_id: str, user_id: int) -> None:
    """Takes a user's bots out of the group's tournaments that have not started, and ends their extensions."""
    values = {"group": group_id, "user": user_id, "waits": WAITS}
    query = """
        WITH gone AS (
            DELETE FROM entrants e USING tournaments t, bots b
            WHERE t.id = e.tournament_id AND b.id = e.bot_id AND t.group_id = %(group)s
                AND b.owner_id = %(user)s
                AND NOT e.baseline AND (t.started_at IS NULL OR e.excluded_reason = %(waits)s)
            RETURNING t.id)
        UPDATE tournaments SET revision = revision + 1 WHERE id IN (SELECT id FROM gone)"""
    conn.execute(query, values)
    query = """
        UPDATE extensions x SET deadline = least(deadline, now()) FROM tournaments t
        WHERE t.id = x.tournament_id AND t.group_id = %(group)s AND x.user_id = %(user)s"""
    conn.execute(query, values)
