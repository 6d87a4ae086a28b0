"""Later deadlines for some of a gauntlet's students, and the students who may see their own games."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from eights_service.store.database import Connection

WAITS = "It has a later deadline, and plays then."
"""The `excluded_reason` of an entrant until it is pinned at its own deadline."""

EXTENDED = """(t.started_at IS NOT NULL AND t.status <> 'cancelled'
    AND EXISTS (SELECT FROM extensions WHERE tournament_id = t.id AND NOT closed))"""
"""SQL for whether the tournament `t` has started and has yet to pin someone's entry."""


def team_of(user: str) -> str:
    """SQL for the ids of a user and their team-mates in the tournament `t`.

    They are those who share a closed entry with the user. With none, they are the present ones who have none.
    """
    return f"""
        WITH marked AS (
            SELECT c.entrant_id, c.user_id FROM credits c JOIN entrants held ON held.id = c.entrant_id
            WHERE held.tournament_id = t.id AND NOT held.former)
        SELECT {user} AS user_id
        UNION SELECT mate.user_id FROM marked own JOIN marked mate USING (entrant_id)
        WHERE own.user_id = {user}
        UNION SELECT mate.user_id FROM members own JOIN members mate USING (team_id)
        WHERE own.group_id = t.group_id AND own.user_id = {user}
            AND NOT EXISTS (SELECT FROM marked WHERE user_id IN (own.user_id, mate.user_id))"""


# The extensions that hold for the entrant `e` in `t`, whose bot is `b`.
_OF_ENTRANT = f"""FROM extensions x WHERE x.tournament_id = t.id AND CASE
    WHEN EXISTS (SELECT FROM credits WHERE entrant_id = e.id)
        THEN EXISTS (SELECT FROM credits WHERE entrant_id = e.id AND user_id = x.user_id)
    WHEN x.user_id = b.owner_id THEN true
    WHEN EXISTS (SELECT FROM members own JOIN members mate USING (team_id)
                 WHERE own.group_id = t.group_id AND own.user_id = b.owner_id AND mate.user_id = x.user_id)
        THEN b.owner_id IN ({team_of("x.user_id")})
    END"""

# That of the user `u` in `t`: the one under which they are marked, or else their present one.
_TEAM_NAME = """(
    SELECT name FROM (
        SELECT 1 AS place, c.team AS name FROM credits c JOIN entrants e ON e.id = c.entrant_id
        WHERE c.user_id = u.id AND e.tournament_id = t.id AND NOT e.former
        UNION ALL SELECT 2, team.name FROM members m JOIN teams team ON team.id = m.team_id
        WHERE m.group_id = t.group_id AND m.user_id = u.id
    ) names ORDER BY place, name LIMIT 1)"""

DEADLINE = f"""CASE WHEN t.starts_at IS NOT NULL THEN greatest(
    t.starts_at, (SELECT max(x.deadline) {_OF_ENTRANT} AND NOT e.baseline)) END"""
"""SQL for that of the entrant `e` in `t`, whose bot is `b`."""


@dataclass(frozen=True, slots=True)
class Extension:
    user_id: int
    name: str
    team: str | None
    deadline: datetime
    closed: bool


@dataclass(frozen=True, slots=True)
class Release:
    user_id: int
    name: str


def of_tournament(conn: Connection, tournament_id: str) -> list[Extension]:
    """One for each student who has one, by their own or by their team's. By name."""
    query = f"""
        SELECT u.id AS user_id, u.name, {_TEAM_NAME} AS team, held.deadline, held.closed
        FROM tournaments t CROSS JOIN LATERAL (
            SELECT holder.user_id, max(x.deadline) AS deadline, bool_and(x.closed) AS closed
            FROM extensions x CROSS JOIN LATERAL ({team_of("x.user_id")}) holder
            WHERE x.tournament_id = t.id GROUP BY holder.user_id
        ) held JOIN users u ON u.id = held.user_id AND NOT u.erased
        WHERE t.id = %s AND coalesce(held.deadline > t.starts_at, true) ORDER BY u.name_key"""
    with conn.cursor(row_factory=class_row(Extension)) as cursor:
        return cursor.execute(query, [tournament_id]).fetchall()


def holders_with(conn: Connection, tournament_id: str, user_id: int) -> list[int]:
    """The ids of a student and of all for whom their extension holds too."""
    query = f"""
        SELECT holder.user_id FROM tournaments t, users u, LATERAL ({team_of("u.id")}) holder
        WHERE t.id = %s AND u.id = %s"""
    return [holder for (holder,) in conn.execute(query, [tournament_id, user_id])]


def grant(conn: Connection, tournament_id: str, user_ids: Sequence[int], deadline: datetime) -> None:
    query = """
        INSERT INTO extensions (tournament_id, deadline, user_id) SELECT %s, %s, unnest(%s::bigint[])
        ON CONFLICT (tournament_id, user_id) DO UPDATE SET deadline = excluded.deadline, closed = false"""
    conn.execute(query, [tournament_id, deadline, list(user_ids)])


def remove(conn: Connection, tournament_id: str, user_ids: Sequence[int] | None = None) -> None:
    """Without `user_ids`, all of them."""
    query = "DELETE FROM extensions WHERE tournament_id = %s AND coalesce(user_id = ANY(%s::bigint[]), true)"
    conn.execute(query, [tournament_id, None if user_ids is None else list(user_ids)])


def last_open(conn: Connection, tournament_id: str) -> datetime | None:
    query = "SELECT max(deadline) FROM extensions WHERE tournament_id = %s AND NOT closed"
    [(deadline,)] = conn.execute(query, [tournament_id])
    return deadline  # type: ignore[no-any-return]


def running_in(conn: Connection, group_id: str) -> str | None:
    """The name of a tournament of the group whose entries have closed for all but those with an extension."""
    query = """
        SELECT t.name FROM tournaments t JOIN extensions x ON x.tournament_id = t.id AND NOT x.closed
        WHERE t.group_id = %s AND t.status IN ('scheduled', 'running')
            AND (t.started_at IS NOT NULL OR t.starts_at <= statement_timestamp())
        ORDER BY t.position LIMIT 1"""
    row = conn.execute(query, [group_id]).fetchone()
    return str(row[0]) if row else None


def any_passed(conn: Connection, tournament_id: str, now: datetime) -> bool:
    query = "SELECT FROM extensions WHERE tournament_id = %s AND NOT closed AND deadline <= %s"
    return conn.execute(query, [tournament_id, now]).rowcount > 0


def close_passed(conn: Connection, tournament_id: str, now: datetime) -> None:
    query = "UPDATE extensions SET closed = true WHERE tournament_id = %s AND NOT closed AND deadline <= %s"
    conn.execute(query, [tournament_id, now])


def awaited_entrants(conn: Connection, tournament_id: str) -> set[int]:
    """The ids of those that wait to be pinned, or to be pinned again."""
    query = f"""
        SELECT e.id FROM entrants e JOIN tournaments t ON t.id = e.tournament_id
            JOIN bots b ON b.id = e.bot_id
        WHERE t.id = %s AND NOT (e.baseline OR e.former) AND e.disqualified_reason IS NULL
            AND (e.excluded_reason = %s OR EXISTS (SELECT {_OF_ENTRANT} AND NOT x.closed))"""
    return {entrant_id for (entrant_id,) in conn.execute(query, [tournament_id, WAITS])}


def mark_if_late(conn: Connection, entrant_id: int) -> None:
    """It is late if its pinned version was received after its deadline."""
    query = f"""
        UPDATE entrants e SET late = true FROM tournaments t, versions v, bots b
        WHERE e.id = %s AND t.id = e.tournament_id AND v.id = e.version_id AND b.id = e.bot_id
            AND v.submitted_at > greatest(t.starts_at, t.ends_at, (SELECT max(x.deadline) {_OF_ENTRANT}))"""
    conn.execute(query, [entrant_id])


def set_excluded(conn: Connection, entrant_id: int, reason: str) -> None:
    """Only for one that is not pinned."""
    query = "UPDATE entrants SET excluded_reason = %s WHERE id = %s AND version_id IS NULL"
    conn.execute(query, [reason, entrant_id])


def set_on_time(conn: Connection, entrant_id: int) -> None:
    """Also brings back one that was replaced."""
    conn.execute("UPDATE entrants SET late = false, former = false WHERE id = %s", [entrant_id])


def releases(conn: Connection, tournament_id: str) -> list[Release]:
    query = """SELECT u.id, u.name FROM releases JOIN users u ON u.id = user_id
               WHERE tournament_id = %s ORDER BY u.name_key"""
    return [Release(*row) for row in conn.execute(query, [tournament_id])]


def is_released(conn: Connection, tournament_id: str, user_id: int) -> bool:
    query = "SELECT FROM releases WHERE tournament_id = %s AND user_id = %s"
    return conn.execute(query, [tournament_id, user_id]).rowcount > 0


def set_released(conn: Connection, tournament_id: str, user_id: int, released: bool) -> None:
    query = (
        "INSERT INTO releases VALUES (%s, %s) ON CONFLICT DO NOTHING"
        if released
        else "DELETE FROM releases WHERE tournament_id = %s AND user_id = %s"
    )
    conn.execute(query, [tournament_id, user_id])
