"""Bots and their versions."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from eights.kinds import Kind
from eights_service.model.names import name_key
from eights_service.model.paging import Paging
from eights_service.store.access import (
    CREDITED_USERS,
    ENTERED_IN_GROUPS,
    ENTERS_BOT,
    IS_HIDDEN,
    KNOWS_OWNERS_NAME,
    KNOWS_TOURNAMENT,
    MADE_FOR_GROUPS,
    OWNERS_GROUPS,
    READS_VERSION,
    SEES_BOT,
    Viewer,
)
from eights_service.store.database import Connection
from eights_service.store.endpoints import OF_VERSION, PENDING_JOIN
from eights_service.store.endpoints import EndpointSettings as EndpointSettings
from eights_service.store.extensions import DEADLINE, EXTENDED
from eights_service.store.presence import CONNECTED

CHECKING = "checking"
READY = "ready"
REJECTED = "rejected"
STATUSES = (CHECKING, READY, REJECTED)


@dataclass(frozen=True, slots=True)
class Version:
    id: int
    number: int
    status: str
    rejection: str | None
    warnings: tuple[str, ...]
    note: str | None
    sha256: str | None
    filename: str | None
    move_time_ms: int | None
    submitted_at: datetime
    kind: str


@dataclass(frozen=True, slots=True)
class Bot:
    """A bot, with its newest version unless another was asked for."""

    id: int
    name: str
    kind: str
    """Of that version: a name in `eights.kinds.KINDS`."""
    owner_id: int | None
    owner: str | None
    """As other players see them."""
    retired_at: datetime | None
    endpoint: EndpointSettings | None
    """That version's. Kept after a change to uploads, for the earlier versions that may still be playing."""
    version: Version
    owner_name: str | None
    team_id: int | None
    team: str | None
    hidden: bool
    """From those outside its groups. The three lists below are of groups' ids."""
    owners_groups: list[str]
    entered_in: list[str]
    made_for: list[str]
    connected: bool | None
    """None unless that version dials in."""
    credited_ids: list[int]
    """The users who get the mark of an entry of its, if teams have changed since that closed."""


@dataclass(frozen=True, slots=True)
class OpenEntry:
    """A bot's place in a tournament that still takes its new versions."""

    tournament_id: str
    tournament: str
    pinned_version: int | None
    allowed_kinds: list[str]


@dataclass(frozen=True, slots=True)
class Source:
    """An upload, byte for byte as it was sent."""

    content: bytes = field(repr=False)
    filename: str | None


@dataclass(frozen=True, slots=True)
class Holdings:
    """What one user has stored. Retired bots keep their versions, but free their place among the bots."""

    bots: int
    versions: int
    source_bytes: int


_VERSION = """v.id, v.number, v.status, v.rejection, v.warnings, v.note, v.sha256, v.filename, v.move_time_ms,
              v.submitted_at, v.kind"""
_BOTS = f"""
    SELECT b.id, b.name, v.kind, b.owner_id, coalesce(u.display_name, u.name), b.retired_at,
           {OF_VERSION},
           u.name, b.team_id, team.name, {IS_HIDDEN}, {OWNERS_GROUPS}, {ENTERED_IN_GROUPS}, {MADE_FOR_GROUPS},
           {CONNECTED}, {CREDITED_USERS}, {_VERSION}
    FROM bots b
    LEFT JOIN users u ON u.id = b.owner_id
    LEFT JOIN teams team ON team.id = b.team_id
    JOIN LATERAL (
        SELECT * FROM versions WHERE bot_id = b.id AND number <= %(number)s ORDER BY number DESC LIMIT 1
    ) v ON true
    {PENDING_JOIN}"""
_NEWEST = 2**31 - 1


def _version(row: tuple[Any, ...]) -> Version:
    return Version(row[0], row[1], row[2], row[3], tuple(row[4]), *row[5:])


def _bot(row: tuple[Any, ...]) -> Bot:
    bot_id, name, kind, owner_id, owner, retired_at = row[:6]
    endpoint = EndpointSettings(row[6] or "", *row[7:10]) if row[7] is not None else None
    return Bot(bot_id, name, kind, owner_id, owner, retired_at, endpoint, _version(row[19:]), *row[10:19])


def find_bot(conn: Connection, name: str, number: int | None = None) -> Bot | None:
    """The bot of this name in any case, retired or not, with its newest version or the one numbered."""
    values = {"key": name_key(name), "number": _NEWEST if number is None else min(number, _NEWEST)}
    row = conn.execute(f"{_BOTS} WHERE b.name_key = %(key)s", values).fetchone()
    bot = _bot(row) if row else None
    return bot if bot and number in (None, bot.version.number) else None


def list_bots(
    conn: Connection, viewer: Viewer, paging: Paging, owner: str | None, kind: str | None, *, enterable: bool
) -> list[Bot]:
    """Bots that are not retired, oldest first. `kind` is a public name. An owner's take in their team's."""
    query = f"""{_BOTS}
        WHERE b.retired_at IS NULL AND b.id > %(cursor)s
          AND (%(owner)s::text IS NULL OR coalesce(u.display_key, u.name_key) = %(owner)s
               OR u.name_key = %(owner)s AND {KNOWS_OWNERS_NAME}
               OR b.team_id = ANY(%(viewer_teams)s::bigint[])
                   AND %(owner)s = (SELECT name_key FROM users WHERE id = %(viewer_id)s))
          AND (%(kind)s::text IS NULL OR b.kind = %(kind)s)
          AND {ENTERS_BOT if enterable else SEES_BOT}
        ORDER BY b.id LIMIT %(fetch)s"""
    values = {
        "number": _NEWEST,
        "cursor": paging.cursor or 0,
        "fetch": paging.fetch,
        "owner": None if owner is None else name_key(owner),
        "kind": kind,
        **viewer.values,
    }
    return [_bot(row) for row in conn.execute(query, values)]


def list_versions(conn: Connection, bot_id: int, paging: Paging) -> list[Version]:
    """Oldest first."""
    query = f"SELECT {_VERSION} FROM versions v WHERE bot_id = %s AND number > %s ORDER BY number LIMIT %s"
    return [_version(row) for row in conn.execute(query, (bot_id, paging.cursor or 0, paging.fetch))]


def readable_versions(conn: Connection, viewer: Viewer, bot_id: int) -> set[int]:
    """The ids of those whose source and admission report the viewer may read."""
    query = (
        f"SELECT v.id FROM bots b JOIN versions v ON v.bot_id = b.id WHERE b.id = %(bot)s AND {READS_VERSION}"
    )
    return {version_id for (version_id,) in conn.execute(query, {"bot": bot_id, **viewer.values})}


def open_entries(conn: Connection, viewer: Viewer, bot_id: int, sent_at: datetime) -> list[OpenEntry]:
    """Those that a version sent at this time is in time for."""
    query = f"""
        SELECT t.id, t.name, asked.number, t.allowed_kinds
        FROM entrants e JOIN tournaments t ON t.id = e.tournament_id JOIN bots b ON b.id = e.bot_id
        LEFT JOIN versions asked ON asked.id = e.asked_version_id
        WHERE e.bot_id = %(bot)s AND NOT e.former AND e.disqualified_reason IS NULL
          AND {KNOWS_TOURNAMENT} AND (
            (t.status = 'scheduled' OR {EXTENDED}) AND coalesce(%(at)s <= {DEADLINE}, true)
            OR t.status = 'running' AND t.following AND coalesce(%(at)s <= t.ends_at, true))
        ORDER BY t.position"""
    return [OpenEntry(*row) for row in conn.execute(query, {"bot": bot_id, "at": sent_at, **viewer.values})]


def get_source(conn: Connection, version_id: int) -> Source | None:
    """None for a version that is not an upload."""
    query = "SELECT source, filename FROM versions WHERE id = %s AND source IS NOT NULL"
    row = conn.execute(query, (version_id,), binary=True).fetchone()
    return Source(*row) if row else None


def holdings_with(conn: Connection, bot_id: int) -> Holdings:
    """Those of the bot's owner, in which a team-mate's versions of it count too."""
    query = """
        SELECT count(DISTINCT b.id) FILTER (WHERE b.retired_at IS NULL), count(*),
               coalesce(sum(octet_length(v.source)), 0)
        FROM bots b JOIN versions v ON v.bot_id = b.id
        WHERE b.owner_id = (SELECT owner_id FROM bots WHERE id = %s)"""
    [row] = conn.execute(query, (bot_id,))
    return Holdings(*row)


def _endpoint_values(endpoint: EndpointSettings | None) -> tuple[object, ...]:
    if endpoint is None:
        return (None,) * 4
    return endpoint.url or None, endpoint.secret, endpoint.batch_size, endpoint.max_concurrency


def add_bot(
    conn: Connection, name: str, kind: Kind, owner_id: int | None, endpoint: EndpointSettings | None = None
) -> int | None:
    """The new bot's id, or None if the name is taken. Give it a version in the same transaction."""
    query = """
        INSERT INTO bots (name, name_key, kind, owner_id, url, secret, batch_size, max_concurrency)
        VALUES (%s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT (name_key) DO NOTHING RETURNING id"""
    row = conn.execute(
        query, (name, name_key(name), kind.public_name, owner_id, *_endpoint_values(endpoint))
    ).fetchone()
    return row[0] if row else None


def lock_bot(conn: Connection, bot_id: int) -> None:
    """A tournament that starts waits for this lock, so that it sees a version that was on its way in."""
    conn.execute("SELECT FROM bots WHERE id = %s FOR NO KEY UPDATE", (bot_id,))


def set_kind(conn: Connection, bot_id: int, kind: Kind) -> None:
    conn.execute("UPDATE bots SET kind = %s WHERE id = %s", (kind.public_name, bot_id))


def set_retired(conn: Connection, bot_id: int, retired: bool) -> None:
    conn.execute("UPDATE bots SET retired_at = CASE WHEN %s THEN now() END WHERE id = %s", (retired, bot_id))


def add_version(
    conn: Connection,
    bot_id: int,
    kind: Kind,
    *,
    note: str | None = None,
    source: Source | None = None,
    move_time_ms: int | None = None,
) -> int:
    """The new version's number. The caller has just added the bot, or holds the lock on it."""
    query = """
        INSERT INTO versions (bot_id, number, kind, status, note, source, sha256, filename, move_time_ms)
        SELECT %(bot)s, coalesce(max(number), 0) + 1, %(kind)s, %(status)s, %(note)s,
               %(content)b::bytea, encode(sha256(%(content)b::bytea), 'hex'), %(filename)s, %(move_time_ms)s
        FROM versions WHERE bot_id = %(bot)s
        RETURNING number"""
    values = {
        "bot": bot_id,
        "kind": kind.name,
        "status": kind.first_status,
        "note": note,
        "content": source and source.content,
        "filename": source and source.filename,
        "move_time_ms": move_time_ms,
    }
    [(number,)] = conn.execute(query, values)
    return int(number)


def set_move_time(conn: Connection, version_id: int, move_time_ms: int) -> None:
    conn.execute("UPDATE versions SET move_time_ms = %s WHERE id = %s", (move_time_ms, version_id))


def check_again(conn: Connection, version_id: int) -> None:
    """One that is being checked already is left as it is."""
    query = """
        UPDATE versions SET status = 'checking', rejection = NULL, warnings = '{}',
            earlier_status = status, rechecked_at = clock_timestamp()
        WHERE id = %s AND status <> 'checking'"""
    conn.execute(query, (version_id,))
