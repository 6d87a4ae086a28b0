"""A ladder's entries: the version that each stands for, how far it has played, and its former versions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from eights_service.store.admissions import AWAITED
from eights_service.store.database import Connection
from eights_service.store.kinds import PUBLIC_KIND

# All three are about the entrant `e` of the ladder `t`.
_ELIGIBLE = f"""
    v.bot_id = e.bot_id AND coalesce(v.id = e.asked_version_id, v.submitted_at <= t.ends_at, true)
    AND {PUBLIC_KIND} = ANY(t.allowed_kinds)
"""
_RETIRED = "(SELECT coalesce(retired_at <= t.ends_at, retired_at IS NOT NULL) FROM bots WHERE id = e.bot_id)"
_ADMITTED = f"""
    SELECT v.id, v.number FROM versions v
    WHERE {_ELIGIBLE} AND coalesce(nullif(v.status, 'checking'), v.earlier_status) = 'ready'
        AND NOT {_RETIRED}
    ORDER BY v.number DESC LIMIT 1
"""

BEHIND = f"""(t.following AND EXISTS (
    SELECT FROM entrants e LEFT JOIN LATERAL ({_ADMITTED}) admitted ON true
    WHERE e.tournament_id = t.id AND NOT e.former AND e.disqualified_reason IS NULL
        AND admitted.id IS DISTINCT FROM e.followed_version_id
))"""
"""SQL for whether the ladder `t` has yet to take up a verdict. Nothing is marked, so none is missed."""


@dataclass(frozen=True, slots=True)
class EntryState:
    entrant_id: int
    entry_id: int
    disqualified: bool
    retired: bool
    version_id: int | None
    """The one that plays."""
    followed_version_id: int | None
    admitted_id: int | None
    admitted: int | None
    """The version that a tournament starting now would pin."""
    newer_awaited: bool
    """Whether a newer one than that is being checked."""
    last_pinned_at: datetime | None
    """Of this entry, or of a former one of its bot."""


@dataclass(frozen=True, slots=True)
class Move:
    """What an entry is to become."""

    entrant_id: int
    followed_version_id: int | None
    excluded_reason: str | None = None

    @property
    def version_id(self) -> int | None:
        return None if self.excluded_reason else self.followed_version_id


@dataclass(frozen=True, slots=True)
class Backlog:
    """One entrant's unfinished matches, in deals."""

    entrant_id: int
    is_cause: bool
    """Whether it is the latest arrival at any of them."""
    deals_left: int
    deals_stood_in: int


def entry_states(conn: Connection, tournament_id: str) -> list[EntryState]:
    """As they claim a version: the disqualified, baselines, those entered as that version, the rest."""
    query = f"""
        SELECT e.id AS entrant_id, coalesce(e.entry_id, e.id) AS entry_id,
            e.disqualified_reason IS NOT NULL AS disqualified, {_RETIRED} AS retired,
            e.version_id, e.followed_version_id, admitted.id AS admitted_id, admitted.number AS admitted,
            EXISTS (
                SELECT FROM versions v WHERE {_ELIGIBLE} AND v.number > coalesce(admitted.number, 0)
                    AND ({AWAITED}) AND coalesce(v.rechecked_at <= t.ends_at, true)
            ) AS newer_awaited,
            greatest(e.pinned_at, (
                SELECT max(pinned_at) FROM entrants
                WHERE tournament_id = t.id AND bot_id = e.bot_id AND former
            )) AS last_pinned_at
        FROM tournaments t JOIN entrants e ON e.tournament_id = t.id AND NOT e.former
        LEFT JOIN LATERAL ({_ADMITTED}) admitted ON true
        WHERE t.id = %s
        ORDER BY e.disqualified_reason IS NULL, NOT e.baseline, e.asked_version_id IS NULL, entry_id
    """
    with conn.cursor(row_factory=class_row(EntryState)) as cursor:
        return cursor.execute(query, [tournament_id]).fetchall()


def note_followed(conn: Connection, moves: Sequence[Move]) -> bool:
    """For entries whose version stays. Says whether anything was new."""
    query = """
        UPDATE entrants e SET followed_version_id = move.followed, excluded_reason = move.reason
        FROM unnest(%s::bigint[], %s::bigint[], %s::text[]) move (id, followed, reason)
        WHERE e.id = move.id
            AND (e.followed_version_id, e.excluded_reason) IS DISTINCT FROM (move.followed, move.reason)
    """
    return conn.execute(query, _columns(moves)).rowcount > 0


def replace_entrants(conn: Connection, moves: Sequence[Move]) -> None:
    """Gives each entry a new entrant, or a former one back, whose matches can then count again."""
    ids = [move.entrant_id for move in moves]
    conn.execute("UPDATE entrants SET former = true WHERE id = ANY(%s::bigint[])", [ids])
    conn.execute(
        """
        INSERT INTO entrants (tournament_id, bot_id, entry_id, asked_version_id, baseline, previous_rank,
            disqualified_reason, followed_version_id, excluded_reason, version_id, pinned_at)
        SELECT e.tournament_id, e.bot_id, coalesce(e.entry_id, e.id), e.asked_version_id, e.baseline,
            e.previous_rank, e.disqualified_reason, move.followed, move.reason,
            CASE WHEN move.reason IS NULL THEN move.followed END,
            CASE WHEN move.reason IS NULL THEN statement_timestamp() END
        FROM unnest(%s::bigint[], %s::bigint[], %s::text[]) move (id, followed, reason)
        JOIN entrants e USING (id)
        ON CONFLICT (tournament_id, version_id) DO UPDATE
        SET (entry_id, asked_version_id, baseline, previous_rank, followed_version_id, pinned_at) = (
            excluded.entry_id, excluded.asked_version_id, excluded.baseline, excluded.previous_rank,
            excluded.followed_version_id, excluded.pinned_at
        ), former = false, disqualified_reason = excluded.disqualified_reason
        """,
        _columns(moves),
    )
    conn.execute("DELETE FROM entrants WHERE id = ANY(%s::bigint[]) AND version_id IS NULL", [ids])


def backlogs(conn: Connection, tournament_id: str) -> dict[int, Backlog]:
    """By entrant, for those that have an unfinished match."""
    query = """
        SELECT entrant_id, bool_or(is_latest) AS is_cause, sum(deals_total - deals_done) AS deals_left,
            coalesce(sum(deals_total) FILTER (WHERE stand_in_id IS NOT NULL), 0) AS deals_stood_in
        FROM (
            SELECT e.id AS entrant_id, m.deals_total, m.deals_done, m.stand_in_id,
                e.pinned_at = max(e.pinned_at) OVER (PARTITION BY m.id) AS is_latest
            FROM matches m, unnest(m.entrant_ids) seated (id) JOIN entrants e USING (id)
            WHERE m.tournament_id = %s AND m.status IN ('scheduled', 'running', 'failed')
        ) seats
        GROUP BY entrant_id
    """
    with conn.cursor(row_factory=class_row(Backlog)) as cursor:
        return {each.entrant_id: each for each in cursor.execute(query, [tournament_id])}


def with_too_many_former(conn: Connection, most: int) -> list[str]:
    """The ladders in which some bot has more former entrants than that."""
    query = """
        SELECT DISTINCT tournament_id FROM entrants WHERE former
        GROUP BY tournament_id, bot_id HAVING count(*) > %s
    """
    return [tournament_id for (tournament_id,) in conn.execute(query, [most])]


def prune(conn: Connection, tournament_id: str, most: int) -> bool:
    """Deletes each bot's former entrants past its newest `most`, with their games. It must be locked.

    A match that still stands in is kept, and so is an entrant that it or a redeal refers to. Gives whether
    any match went.
    """
    query = """
        SELECT id FROM (
            SELECT id, row_number() OVER (PARTITION BY bot_id ORDER BY pinned_at DESC, id DESC) AS age
            FROM entrants WHERE tournament_id = %s AND former
        ) aged WHERE age > %s
    """
    values = {"id": tournament_id, "old": [old for (old,) in conn.execute(query, [tournament_id, most])]}
    deleted = conn.execute(
        """
        DELETE FROM matches WHERE tournament_id = %(id)s AND entrant_ids && %(old)s::bigint[] AND id NOT IN (
            SELECT stand_in_id FROM matches
            WHERE tournament_id = %(id)s AND counts AND status <> 'finished' AND stand_in_id IS NOT NULL
        )
        """,
        values,
    )
    conn.execute(
        """
        DELETE FROM entrants WHERE id = ANY(%(old)s::bigint[])
            AND id NOT IN (SELECT entrant_id FROM redeals WHERE tournament_id = %(id)s)
            AND id NOT IN (
                SELECT unnest(entrant_ids) FROM matches
                WHERE tournament_id = %(id)s AND entrant_ids && %(old)s::bigint[]
            )
        """,
        values,
    )
    return deleted.rowcount > 0


def _columns(moves: Sequence[Move]) -> list[list[object]]:
    return [
        [move.entrant_id for move in moves],
        [move.followed_version_id for move in moves],
        [move.excluded_reason for move in moves],
    ]
