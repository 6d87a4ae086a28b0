"""The work that waits in each queue, by whose it is."""

from dataclasses import dataclass

from psycopg.rows import class_row

from eights.kinds import QUEUES, Queue
from eights_service.store import practice
from eights_service.store.admissions import UNCLAIMED
from eights_service.store.database import Connection
from eights_service.store.kinds import QUEUE
from eights_service.store.pauses import TOURNAMENT_PAUSED


@dataclass(frozen=True, slots=True)
class Contender:
    """A tournament, all of one user's admissions, or all practice games, with something to be claimed."""

    owner_id: int
    is_privileged: bool
    """It has an admin's limits, as an admin's work, a group's tournament and the practice games do."""
    tournament_id: str | None
    games_total: int
    games_done: int
    first_version_id: int
    """Of the admissions; 0 for a tournament."""
    is_ladder: bool
    waits_for_absent: bool
    """Whether a bot's matches are put off while it is not connected. After a ladder's end they are not."""


def _waits_in(queue: str) -> str:
    """SQL for whether the tournament `t` has something to be claimed."""
    # The order keeps the search for a match on its index, whatever the statistics say.
    return f"""t.status = 'running' AND NOT {TOURNAMENT_PAUSED} AND (
        (SELECT m.id FROM matches m
         WHERE m.tournament_id = t.id AND m.queue = {queue}
             AND m.status IN ('scheduled', 'running') AND m.deals_cut < m.deals_total
         ORDER BY m.deals_cut, m.id LIMIT 1) IS NOT NULL
        OR EXISTS (
            SELECT FROM jobs j
            WHERE j.tournament_id = t.id AND j.queue = {queue} AND j.lease IS NULL AND j.held_until <= now()
        )
    )"""


def contenders(conn: Connection, queue: Queue) -> list[Contender]:
    query = f"""
        SELECT t.owner_id, u.role = 'admin' OR t.group_id IS NOT NULL AS is_privileged,
            t.id AS tournament_id, t.games_total, t.games_done,
            0 AS first_version_id, t.options @> '{{"ladder": true}}' AS is_ladder,
            t.following AS waits_for_absent
        FROM tournaments t JOIN users u ON u.id = t.owner_id WHERE {_waits_in("%(queue)s")}
        UNION ALL
        SELECT u.id, u.role = 'admin', NULL, 0, 0, min(v.id), false, false
        FROM versions v JOIN bots b ON b.id = v.bot_id JOIN users u ON u.id = b.owner_id
        WHERE {UNCLAIMED} AND {QUEUE} = %(queue)s GROUP BY u.id
        UNION ALL
        SELECT {practice.OWNER_ID}, true, NULL, 0, 0, 0, false, false
        WHERE EXISTS (SELECT FROM practice_games p WHERE p.queue = %(queue)s AND {practice.UNCLAIMED})
    """
    with conn.cursor(row_factory=class_row(Contender)) as cursor:
        return cursor.execute(query, {"queue": queue}).fetchall()


def with_work(conn: Connection) -> list[Queue]:
    """Those in which something has still to be claimed."""
    query = f"""
        SELECT {QUEUE} FROM versions v WHERE {UNCLAIMED}
        UNION
        SELECT p.queue FROM practice_games p WHERE {practice.UNCLAIMED}
        UNION
        SELECT queues.name FROM tournaments t, unnest(%s::text[]) queues (name)
        WHERE {_waits_in("queues.name")}
    """
    return [queue for (queue,) in conn.execute(query, [list(QUEUES)])]
