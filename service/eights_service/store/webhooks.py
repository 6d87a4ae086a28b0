"""Webhooks, what each has yet to be told, and the message that is on its way to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from psycopg.rows import class_row

from eights_service.store.database import Connection

VERSION_CHECKED = "version.checked"
RANKS_CHANGED = "ranks.changed"
TOURNAMENT_ENDED = "tournament.ended"
EVENTS = (VERSION_CHECKED, RANKS_CHANGED, TOURNAMENT_ENDED)


@dataclass(frozen=True, slots=True)
class Webhook:
    id: int
    tournament_id: str
    owner_id: int
    owner: str
    url: str = field(repr=False)
    secret: str = field(repr=False)
    events: list[str]
    created_at: datetime
    told_history_id: int
    told_end: datetime | None
    message_id: str | None
    message: str | None
    failures: int
    lease: UUID | None
    delivered_at: datetime | None
    last_error: str | None


@dataclass(frozen=True, slots=True)
class Verdict:
    version_id: int
    bot: str
    version: int
    status: str


@dataclass(frozen=True, slots=True)
class RankChange:
    history_id: int
    bot: str
    version: int
    rank: int
    previous_rank: int | None
    win_rate: float


_COLUMNS = """w.id, w.tournament_id, w.owner_id, (SELECT name FROM users WHERE id = w.owner_id) AS owner,
    w.url, w.secret, w.events, w.created_at, w.told_history_id, w.told_end, w.message_id, w.message,
    w.failures, w.lease, w.delivered_at, w.last_error"""
# These three are about the webhook `w` and its tournament `t`.
_UNTOLD_VERDICTS = f"""
    SELECT v.id AS version_id, b.name AS bot, v.number AS version, v.status
    FROM versions v JOIN bots b ON b.id = v.bot_id
    WHERE '{VERSION_CHECKED}' = ANY(w.events) AND v.status <> 'checking'
        AND v.bot_id IN (SELECT bot_id FROM entrants WHERE tournament_id = w.tournament_id)
        AND v.submitted_at <= coalesce(t.finished_at, 'infinity')
        AND (greatest(v.submitted_at, v.rechecked_at) >= w.created_at OR EXISTS (
            SELECT FROM webhook_verdicts WHERE (webhook_id, version_id) = (w.id, v.id)
        ))
        AND NOT EXISTS (
            SELECT FROM webhook_verdicts told
            WHERE (told.webhook_id, told.version_id, told.status) = (w.id, v.id, v.status)
        )
"""
_UNTOLD_MOVES = f"""
    SELECT h.* FROM ladder_history h
    WHERE '{RANKS_CHANGED}' = ANY(w.events)
        AND h.tournament_id = w.tournament_id AND h.moved AND h.id > w.told_history_id
"""
_RANKS_MAY_HAVE_MOVED = f"""
    '{RANKS_CHANGED}' = ANY(w.events) AND t.status = 'running' AND t.revision > t.recorded_revision
    AND w.held_until <= now() - make_interval(secs => %(ranks_seconds)s)
"""
_ONE = "webhooks w JOIN tournaments t ON t.id = w.tournament_id AND w.id = %s"
_LEASED = "id = %(id)s AND lease = %(lease)s"


def _read(conn: Connection, query: str, values: Sequence[object] | Mapping[str, object]) -> list[Webhook]:
    with conn.cursor(row_factory=class_row(Webhook)) as cursor:
        return cursor.execute(query, values).fetchall()


def add(
    conn: Connection, tournament_id: str, owner_id: int, url: str, secret: str, events: Sequence[str]
) -> Webhook:
    """It is told of nothing that has happened already."""
    query = f"""
        INSERT INTO webhooks AS w (tournament_id, owner_id, url, secret, events, told_history_id, told_end)
        SELECT id, %s, %s, %s, %s,
            (SELECT coalesce(max(id), 0) FROM ladder_history WHERE tournament_id = t.id), finished_at
        FROM tournaments t WHERE id = %s
        RETURNING {_COLUMNS}
    """
    [made] = _read(conn, query, [owner_id, url, secret, list(events), tournament_id])
    # It counts as told that these are being checked, so that their verdicts are news.
    query = "INSERT INTO webhook_verdicts SELECT %s, id, status FROM versions WHERE status = 'checking'"
    conn.execute(query, [made.id])
    return made


def of_tournament(conn: Connection, tournament_id: str) -> list[Webhook]:
    return _read(
        conn, f"SELECT {_COLUMNS} FROM webhooks w WHERE tournament_id = %s ORDER BY id", [tournament_id]
    )


def delete(conn: Connection, webhook_id: int) -> None:
    conn.execute("DELETE FROM webhooks WHERE id = %s", [webhook_id])


def lease_next(conn: Connection, seconds: float, ranks_seconds: float) -> Webhook | None:
    """One that has something to be told, the longest neglected first. Nothing is told after the end.

    New games count as something once it has been left alone for `ranks_seconds`.
    """
    query = f"""
        UPDATE webhooks w
        SET lease = gen_random_uuid(), held_until = now() + make_interval(secs => %(seconds)s)
        WHERE id = (
            SELECT w.id FROM webhooks w JOIN tournaments t ON t.id = w.tournament_id
            WHERE w.held_until <= now() AND CASE
                WHEN w.message IS NOT NULL THEN true
                WHEN t.finished_at IS NOT NULL THEN t.finished_at IS DISTINCT FROM w.told_end
                ELSE EXISTS ({_UNTOLD_VERDICTS}) OR EXISTS ({_UNTOLD_MOVES}) OR ({_RANKS_MAY_HAVE_MOVED})
            END
            ORDER BY w.held_until LIMIT 1 FOR NO KEY UPDATE OF w SKIP LOCKED
        )
        RETURNING {_COLUMNS}
    """
    return next(iter(_read(conn, query, {"seconds": seconds, "ranks_seconds": ranks_seconds})), None)


def untold_verdict(conn: Connection, webhook_id: int) -> Verdict | None:
    query = f"SELECT verdict.* FROM {_ONE}, LATERAL ({_UNTOLD_VERDICTS} ORDER BY v.id LIMIT 1) verdict"
    with conn.cursor(row_factory=class_row(Verdict)) as cursor:
        return cursor.execute(query, [webhook_id]).fetchone()


def untold_rank_changes(conn: Connection, webhook_id: int) -> list[RankChange]:
    """By rank. An entry that has moved several times has one change, from where it was last told to be."""
    query = f"""
        SELECT latest.id AS history_id, b.name AS bot, latest.version, latest.rank, latest.win_rate, (
            SELECT rank FROM ladder_history
            WHERE entry_id = latest.entry_id AND id <= w.told_history_id ORDER BY id DESC LIMIT 1
        ) AS previous_rank
        FROM {_ONE}, LATERAL (
            SELECT DISTINCT ON (entry_id) * FROM ({_UNTOLD_MOVES}) moves ORDER BY entry_id, id DESC
        ) latest JOIN bots b ON b.id = latest.bot_id
        ORDER BY latest.rank, b.name
    """
    with conn.cursor(row_factory=class_row(RankChange)) as cursor:
        return cursor.execute(query, [webhook_id]).fetchall()


def hold(conn: Connection, webhook: Webhook) -> bool:
    """Locks it until the transaction ends. False if it has been deleted, or its lease is lost."""
    query = f"SELECT FROM webhooks WHERE {_LEASED} FOR NO KEY UPDATE"
    return conn.execute(query, {"id": webhook.id, "lease": webhook.lease}).rowcount > 0


def set_verdict_told(conn: Connection, webhook_id: int, verdict: Verdict) -> None:
    query = """
        INSERT INTO webhook_verdicts VALUES (%s, %s, %s)
        ON CONFLICT (webhook_id, version_id) DO UPDATE SET status = excluded.status
    """
    conn.execute(query, [webhook_id, verdict.version_id, verdict.status])


def set_history_told(conn: Connection, webhook_id: int, history_id: int) -> None:
    conn.execute("UPDATE webhooks SET told_history_id = %s WHERE id = %s", [history_id, webhook_id])


def set_end_told(conn: Connection, webhook_id: int, finished_at: datetime) -> None:
    conn.execute("UPDATE webhooks SET told_end = %s WHERE id = %s", [finished_at, webhook_id])


def set_message(conn: Connection, webhook_id: int, message_id: str, message: str) -> None:
    query = "UPDATE webhooks SET message_id = %s, message = %s WHERE id = %s"
    conn.execute(query, [message_id, message, webhook_id])


def release(
    conn: Connection, webhook: Webhook, *, pause: float = 0, error: str | None = None, tried: bool = True
) -> None:
    """Ends the lease, and keeps any message. An `error` counts as a failure of it, if it was `tried`."""
    query = f"""
        UPDATE webhooks SET lease = NULL, held_until = now() + make_interval(secs => %(pause)s),
            last_error = coalesce(%(error)s::text, last_error),
            failures = failures + (%(failed)s AND message IS NOT NULL)::integer
        WHERE {_LEASED}
    """
    values = {"pause": pause, "error": error, "failed": tried and error is not None}
    conn.execute(query, {"id": webhook.id, "lease": webhook.lease, **values})


def finish_message(conn: Connection, webhook: Webhook, error: str | None) -> None:
    """Ends the lease. The message was delivered or, with an `error`, is given up."""
    query = f"""
        UPDATE webhooks SET lease = NULL, held_until = now(), message = NULL, message_id = NULL, failures = 0,
            last_error = %(error)s,
            delivered_at = CASE WHEN %(error)s::text IS NULL THEN now() ELSE delivered_at END
        WHERE {_LEASED}
    """
    conn.execute(query, {"id": webhook.id, "lease": webhook.lease, "error": error})
