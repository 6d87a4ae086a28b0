"""Teams, their bots, and who gets the mark of each entry."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from psycopg.rows import class_row

from eights_service.model.names import name_key, random_word
from eights_service.store.database import Connection
from eights_service.store.extensions import WAITS, team_of
from eights_service.store.groups import new_bot_name


@dataclass(frozen=True, slots=True)
class Team:
    id: int
    name: str
    code: str
    """With which a student joins it."""
    size: int


@dataclass(frozen=True, slots=True)
class Credit:
    entrant_id: int
    user_id: int
    team: str | None


# The team of the entrant `e` of the tournament `t`, whose bot is `b`, is its owner's in that group.
_CREDITS_NOW = """
    SELECT e.id AS entrant_id, coalesce(mate.user_id, b.owner_id) AS user_id, team.id AS team_id,
        team.name AS team
    FROM tournaments t
    JOIN entrants e ON e.tournament_id = t.id AND NOT (e.baseline OR e.former)
    JOIN bots b ON b.id = e.bot_id AND b.owner_id IS NOT NULL
    LEFT JOIN members own ON own.group_id = t.group_id AND own.user_id = b.owner_id
    LEFT JOIN teams team ON team.id = own.team_id
    LEFT JOIN members mate ON mate.team_id = team.id
    WHERE NOT EXISTS (SELECT FROM credits WHERE entrant_id = e.id)
"""
_HAS_CLOSED = f"""(
    e.former OR t.started_at IS NOT NULL AND NOT (t.status = 'running' AND t.following)
        AND e.excluded_reason IS DISTINCT FROM '{WAITS}'
)"""


def of_group(conn: Connection, group_id: str) -> list[Team]:
    query = """
        SELECT t.id, t.name, t.code, (SELECT count(*) FROM members WHERE team_id = t.id) AS size
        FROM teams t WHERE t.group_id = %s ORDER BY t.name_key"""
    with conn.cursor(row_factory=class_row(Team)) as cursor:
        return cursor.execute(query, [group_id]).fetchall()


def add_missing(conn: Connection, group_id: str, names: Sequence[str]) -> dict[str, int]:
    """Gives the id of each of the group's teams, by `name_key`."""
    query = """
        INSERT INTO teams (group_id, name, name_key, code, bot_name)
        SELECT %s, * FROM unnest(%s::text[], %s::text[], %s::text[], %s::text[]) ON CONFLICT DO NOTHING"""
    codes, bots = [random_word(8) for _ in names], [new_bot_name("team") for _ in names]
    conn.execute(query, [group_id, list(names), list(map(name_key, names)), codes, bots])
    return dict(conn.execute("SELECT name_key, id FROM teams WHERE group_id = %s", [group_id]).fetchall())


def rename(conn: Connection, team_id: int, name: str) -> None:
    conn.execute("UPDATE teams SET name = %s, name_key = %s WHERE id = %s", [name, name_key(name), team_id])
    conn.execute("UPDATE credits SET team = %s WHERE team_id = %s", [name, team_id])


def move(conn: Connection, group_id: str, team_ids: Mapping[int, int | None]) -> None:
    """Takes a team, or None, for each user's id. Past marks stand, and a team that is left empty goes."""
    _record_credits(conn, group_id)
    query = "SELECT user_id, team_id FROM members WHERE group_id = %s AND team_id IS NOT NULL"
    before: dict[int, int] = dict(conn.execute(query, [group_id]).fetchall())
    query = """
        UPDATE members m SET team_id = moves.team_id FROM unnest(%s::bigint[],
            %s::bigint[]) moves (user_id, team_id)
        WHERE m.group_id = %s AND m.user_id = moves.user_id"""
    conn.execute(query, [list(team_ids), list(team_ids.values()), group_id])
    _keep_bots_with_their_teams(conn, group_id, before)
    query = (
        "DELETE FROM teams t WHERE group_id = %s AND NOT EXISTS (SELECT FROM members WHERE team_id = t.id)"
    )
    conn.execute(query, [group_id])
    query = f"""
        UPDATE bots b SET team_id = m.team_id FROM members m, entrants e, tournaments t
        WHERE m.group_id = %s AND m.user_id = b.owner_id AND m.team_id IS NOT NULL AND b.team_id IS NULL
            AND e.bot_id = b.id AND t.id = e.tournament_id AND t.group_id = m.group_id
            AND t.status IN ('scheduled', 'running') AND NOT {_HAS_CLOSED}"""
    conn.execute(query, [group_id])
    outdate_standings(conn, group_id)


def outdate_standings(conn: Connection, group_id: str) -> None:
    conn.execute("UPDATE tournaments SET revision = revision + 1 WHERE group_id = %s", [group_id])


def _record_credits(conn: Connection, group_id: str) -> None:
    query = f"INSERT INTO credits (entrant_id, user_id, team_id, team) {_CREDITS_NOW} AND t.group_id = %s"
    conn.execute(f"{query} AND {_HAS_CLOSED}", [group_id])


def _keep_bots_with_their_teams(conn: Connection, group_id: str, before: Mapping[int, int]) -> None:
    """A team's bot whose owner has left passes to one who stays, and its name is the leaver's no more.

    If nobody stays it is still its owner's, and their new team's if all of that came from the old one.
    `before` has the team that each user was in.
    """
    values = {"group": group_id, "users": list(before), "teams": list(before.values())}
    moves = """moves AS (
        SELECT user_id, old_id, m.team_id AS new_id FROM members m
        LEFT JOIN unnest(%(users)s::bigint[], %(teams)s::bigint[]) earlier (user_id, old_id) USING (user_id)
        WHERE m.group_id = %(group)s)"""
    query = f"""
        WITH {moves} UPDATE bots b SET owner_id = heirs.user_id
        FROM (SELECT old_id, min(user_id) AS user_id FROM moves WHERE old_id = new_id GROUP BY old_id) heirs
        WHERE b.team_id = heirs.old_id
            AND NOT EXISTS (SELECT FROM members WHERE team_id = b.team_id AND user_id = b.owner_id)
        RETURNING b.name"""
    for (name,) in conn.execute(query, values).fetchall():
        query = "UPDATE members SET bot_name = %s WHERE group_id = %s AND bot_name = %s"
        conn.execute(query, [new_bot_name(), group_id, name])
    query = f"""
        WITH {moves} UPDATE bots b SET team_id = (
            SELECT own.new_id WHERE NOT EXISTS (
                SELECT FROM moves WHERE new_id = own.new_id AND old_id IS DISTINCT FROM own.old_id))
        FROM moves own
        WHERE own.user_id = b.owner_id AND own.old_id = b.team_id AND own.new_id IS DISTINCT FROM own.old_id
        RETURNING own.old_id"""
    # The name that was kept for such a team's bot may have left with the bot.
    for team_id in {team_id for (team_id,) in conn.execute(query, values)}:
        conn.execute("UPDATE teams SET bot_name = %s WHERE id = %s", [new_bot_name("team"), team_id])


def share_past_marks(conn: Connection, group_id: str, user_id: int) -> None:
    """Credits a student with the closed entries of their present team, and no longer with another team's."""
    _record_credits(conn, group_id)
    query = """
        WITH ours AS (
            SELECT DISTINCT e.tournament_id, c.entrant_id, team.id AS team_id, team.name AS team
            FROM members me JOIN teams team ON team.id = me.team_id
            JOIN members mate ON mate.team_id = team.id AND mate.user_id <> me.user_id
            JOIN credits c ON c.user_id = mate.user_id AND coalesce(c.team_id = team.id, c.team IS NULL)
            JOIN entrants e ON e.id = c.entrant_id JOIN tournaments t ON t.id = e.tournament_id
            WHERE me.group_id = %(group)s AND me.user_id = %(user)s AND t.group_id = me.group_id
        ), others AS (
            DELETE FROM credits c USING entrants e
            WHERE e.id = c.entrant_id AND c.user_id = %(user)s
                AND e.tournament_id IN (SELECT tournament_id FROM ours)
                AND c.entrant_id NOT IN (SELECT entrant_id FROM ours)
                AND EXISTS (SELECT FROM credits WHERE entrant_id = e.id AND user_id <> c.user_id)
        )
        INSERT INTO credits SELECT entrant_id, %(user)s, team_id, team FROM ours ON CONFLICT DO NOTHING"""
    conn.execute(query, {"group": group_id, "user": user_id})
    outdate_standings(conn, group_id)


def copy_credits(conn: Connection, from_id: int, to_id: int) -> None:
    """For an entrant that takes another's place."""
    query = """
        INSERT INTO credits (entrant_id, user_id, team_id, team)
        SELECT %s, user_id, team_id, team FROM credits WHERE entrant_id = %s ON CONFLICT DO NOTHING"""
    conn.execute(query, [to_id, from_id])


def credit_as_at_close(conn: Connection, entrant_id: int) -> None:
    """Credits one that is added after the start as its bot's earlier entry is, or else to its owner's team.

    That is the team which the owner had in this tournament. Nothing is stored if teams have not changed.
    """
    query = """
        SELECT earlier.id FROM entrants e JOIN entrants earlier USING (tournament_id, bot_id)
        WHERE e.id = %s AND EXISTS (SELECT FROM credits WHERE entrant_id = earlier.id)
        ORDER BY earlier.former, earlier.id DESC LIMIT 1"""
    if earlier := conn.execute(query, [entrant_id]).fetchone():
        copy_credits(conn, earlier[0], entrant_id)
        return
    query = f"""
        INSERT INTO credits (entrant_id, user_id, team_id, team)
        SELECT e.id, holder.user_id, named.team_id, named.team
        FROM entrants e JOIN tournaments t ON t.id = e.tournament_id
        JOIN bots b ON b.id = e.bot_id AND b.owner_id IS NOT NULL
        CROSS JOIN LATERAL ({team_of("b.owner_id")}) holder
        LEFT JOIN LATERAL (
            SELECT 1 AS place, c.team_id, c.team FROM credits c JOIN entrants held ON held.id = c.entrant_id
            WHERE c.user_id = b.owner_id AND held.tournament_id = t.id AND NOT held.former
            UNION ALL SELECT 2, team.id, team.name FROM members m JOIN teams team ON team.id = m.team_id
            WHERE m.group_id = t.group_id AND m.user_id = b.owner_id
            ORDER BY place LIMIT 1
        ) named ON true
        WHERE e.id = %s AND EXISTS (
            SELECT FROM credits c JOIN entrants held ON held.id = c.entrant_id
            WHERE held.tournament_id = t.id)"""
    conn.execute(query, [entrant_id])


def credits(conn: Connection, tournament_id: str) -> list[Credit]:
    query = f"""
        SELECT entrant_id, user_id, team FROM ({_CREDITS_NOW} AND t.id = %(id)s) present
        UNION ALL
        SELECT entrant_id, user_id, team FROM credits JOIN entrants e ON e.id = entrant_id
        WHERE e.tournament_id = %(id)s"""
    with conn.cursor(row_factory=class_row(Credit)) as cursor:
        return cursor.execute(query, {"id": tournament_id}).fetchall()


def credited_entrants(conn: Connection, tournament_id: str, user_id: int) -> set[int]:
    """The ids of the entrants whose mark a user gets."""
    return {each.entrant_id for each in credits(conn, tournament_id) if each.user_id == user_id}


def entered_too_often(conn: Connection, team_ids: Sequence[int]) -> tuple[str, str] | None:
    """The names of a team and a tournament in which it has more open entries than are allowed."""
    query = f"""
        SELECT team.name, t.name FROM teams team
        JOIN members m ON m.team_id = team.id JOIN bots b ON b.owner_id = m.user_id
        JOIN entrants e ON e.bot_id = b.id AND NOT e.baseline AND e.disqualified_reason IS NULL
        JOIN tournaments t ON t.id = e.tournament_id AND t.group_id = team.group_id AND t.open
        WHERE team.id = ANY(%s::bigint[]) AND t.status IN ('scheduled', 'running') AND NOT {_HAS_CLOSED}
        GROUP BY team.id, t.id HAVING count(*) > t.entries_per_player"""
    row = conn.execute(query, [list(team_ids)]).fetchone()
    return (row[0], row[1]) if row else None


def share_bot(conn: Connection, bot_id: int, group_id: str) -> None:
    """Makes a bot that of its owner's team in this group, if they have one and it is no other team's."""
    query = """
        UPDATE bots b SET team_id = m.team_id FROM members m
        WHERE b.id = %s AND b.team_id IS NULL AND m.group_id = %s AND m.user_id = b.owner_id
            AND m.team_id IS NOT NULL"""
    conn.execute(query, [bot_id, group_id])


def has_bot(conn: Connection, team_id: int) -> bool:
    return conn.execute("SELECT FROM bots WHERE team_id = %s AND retired_at IS NULL", [team_id]).rowcount > 0


def default_bot_name(conn: Connection, group_id: str, user_id: int) -> str:
    """The team's bot that was entered last, or else the name kept for the team or for the member."""
    query = """
        SELECT coalesce(
            (SELECT b.name FROM bots b LEFT JOIN entrants e ON e.bot_id = b.id
             WHERE b.team_id = m.team_id AND b.retired_at IS NULL ORDER BY e.id DESC NULLS LAST,
                 b.id LIMIT 1),
            (SELECT bot_name FROM teams WHERE id = m.team_id),
            m.bot_name)
        FROM members m WHERE m.group_id = %s AND m.user_id = %s"""
    [(name,)] = conn.execute(query, [group_id, user_id])
    return str(name)
