"""Versions as work: those that wait to be checked, and the verdict on each."""

from collections.abc import Collection
from dataclasses import dataclass, field

from psycopg.rows import class_row

from eights_service.store.database import Connection
from eights_service.store.endpoints import PENDING_JOIN
from eights_service.store.kinds import QUEUE
from eights_service.store.pauses import ADMISSION_PAUSED
from eights_service.store.presence import ABSENT

AWAITED = f"(v.status = 'checking' AND NOT {ADMISSION_PAUSED} AND NOT {ABSENT})"
"""SQL for whether a verdict on the version `v` is on its way, so that a tournament should wait for it."""
UNCLAIMED = f"""{AWAITED} AND NOT EXISTS (
    SELECT FROM jobs WHERE version_id = v.id AND (lease IS NOT NULL OR held_until > now())
)"""
"""SQL for whether a slot may begin on it now."""

# These three are about the version `v` of the bot `b`.
_HOLDS_UP_A_START = """EXISTS (
    SELECT FROM entrants e JOIN tournaments t ON t.id = e.tournament_id
    WHERE e.bot_id = b.id AND t.owner_id <> b.owner_id AND t.status = 'scheduled' AND t.starts_at <= now()
        AND coalesce(v.id = e.asked_version_id, v.submitted_at <= t.starts_at)
)"""
_OVERTAKEN = (
    "EXISTS (SELECT FROM versions WHERE bot_id = b.id AND number > v.number AND status <> 'rejected')"
)
_URGENCY = f"(2 * ({_HOLDS_UP_A_START})::integer + (NOT {_OVERTAKEN})::integer)"


@dataclass(frozen=True, slots=True)
class UncheckedVersion:
    """A version outside any tournament."""

    version_id: int
    bot_id: int
    name: str
    number: int
    kind: str
    move_time_ms: int | None
    url: str | None = field(repr=False)


_SELECT = f"""
    SELECT v.id AS version_id, b.id AS bot_id, b.name, v.number, v.kind, v.move_time_ms,
        coalesce(pending.url, b.url) AS url
    FROM versions v JOIN bots b ON b.id = v.bot_id {PENDING_JOIN}
"""


def get(conn: Connection, version_id: int) -> UncheckedVersion:
    with conn.cursor(row_factory=class_row(UncheckedVersion)) as cursor:
        [found] = cursor.execute(_SELECT + "WHERE v.id = %s", [version_id])
    return found


def by_ids(conn: Connection, version_ids: Collection[int]) -> dict[int, UncheckedVersion]:
    with conn.cursor(row_factory=class_row(UncheckedVersion)) as cursor:
        found = cursor.execute(_SELECT + "WHERE v.id = ANY(%s::bigint[])", [list(version_ids)])
        return {version.version_id: version for version in found}


def next_unchecked(
    conn: Connection, owner_id: int, kinds: Collection[str], without_bots: Collection[int]
) -> UncheckedVersion | None:
    """First what another's tournament waits for, and then each bot's newest, in the order of their coming."""
    query = f"""{_SELECT}
        WHERE b.owner_id = %s AND {UNCLAIMED} AND v.kind = ANY(%s) AND b.id <> ALL(%s::bigint[])
        ORDER BY {_URGENCY} DESC, CASE WHEN {_OVERTAKEN} THEN -v.id ELSE v.id END LIMIT 1
    """
    with conn.cursor(row_factory=class_row(UncheckedVersion)) as cursor:
        return cursor.execute(query, [owner_id, list(kinds), list(without_bots)]).fetchone()


def jobs_in_the_way(conn: Connection, seconds: float) -> list[int]:
    """Admissions that have run this long while a more urgent one of their owner's waits in their queue."""
    query = f"""
        SELECT j.id FROM jobs j JOIN versions v ON v.id = j.version_id JOIN bots b ON b.id = v.bot_id
        WHERE j.lease IS NOT NULL AND NOT j.recalled AND j.claimed_at <= now() - make_interval(secs => %s)
            AND {_URGENCY} < (
                SELECT max({_URGENCY}) FROM versions v JOIN bots b ON b.id = v.bot_id
                WHERE b.owner_id = j.owner_id AND {UNCLAIMED} AND {QUEUE} = j.queue
            )
    """
    return [job_id for (job_id,) in conn.execute(query, [seconds])]


def set_verdict(
    conn: Connection, version_id: int, rejection: str | None, warnings: Collection[str] = ()
) -> None:
    """Makes the version `rejected` if there is a rejection, and otherwise `ready`."""
    conn.execute(
        "UPDATE versions SET status = %s, rejection = %s, warnings = %s WHERE id = %s",
        ["ready" if rejection is None else "rejected", rejection, list(warnings), version_id],
    )
