"""Who is entered in a tournament, and which version of each bot plays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from psycopg.rows import class_row

from eights.ranking.names import EntrantName
from eights_service.store.database import Connection


@dataclass(frozen=True, slots=True)
class Entrant:
    id: int
    tournament_id: str
    bot_id: int
    bot: str
    kind: str
    owner_id: int | None
    owner: str | None
    """Its team, or its owner as other players see them. `access.owner_as_seen` may tell more."""
    owner_name: str | None
    team_id: int | None
    asked_version_id: int | None
    version_id: int | None
    """Set once it is pinned. An excluded entrant has none."""
    version: int | None
    """The pinned version's number, or until then the one asked for, if any."""
    baseline: bool
    late: bool
    excluded_reason: str | None
    disqualified_reason: str | None
    entry_id: int
    """The same for all the versions that one entry has stood for in a ladder."""
    former: bool
    """Whether it has left a ladder, or been replaced there by another version."""
    pinned_at: datetime | None
    previous_rank: int | None
    seeding: int | None
    credited_ids: list[int] = field(compare=False)
    """The users who get its mark, if teams have changed since it closed. Otherwise empty."""

    @property
    def name(self) -> EntrantName:
        return EntrantName(self.bot, self.version)

    @property
    def plays(self) -> bool:
        """Whether it has, or will have, a place in the standings."""
        return not self.former and self.excluded_reason is None and self.disqualified_reason is None


@dataclass(frozen=True, slots=True)
class Entry:
    """A bot to be entered."""

    bot_id: int
    asked_version_id: int | None
    baseline: bool = False
    late: bool = False


_SELECT = """
    SELECT e.id, e.tournament_id, e.bot_id, b.name AS bot, coalesce(v.kind, b.kind) AS kind, b.owner_id,
        coalesce(team.name, u.display_name, u.name) AS owner, coalesce(team.name, u.name) AS owner_name,
        b.team_id, e.asked_version_id, e.version_id, v.number AS version, e.baseline, e.late,
        e.excluded_reason, e.disqualified_reason, coalesce(e.entry_id, e.id) AS entry_id, e.former,
        e.pinned_at, e.previous_rank, e.seeding,
        ARRAY(SELECT user_id FROM credits WHERE entrant_id = e.id) AS credited_ids
    FROM entrants e
    JOIN bots b ON b.id = e.bot_id
    LEFT JOIN users u ON u.id = b.owner_id
    LEFT JOIN teams team
        ON team.id = b.team_id AND team.group_id = (SELECT group_id FROM tournaments
            WHERE id = e.tournament_id)
    LEFT JOIN versions v ON v.id = coalesce(e.version_id, e.asked_version_id)
"""


def of_tournament(conn: Connection, tournament_id: str, *, former_too: bool = False) -> list[Entrant]:
    """All of them, excluded and disqualified too, in the order of entry."""
    return of_tournaments(conn, [tournament_id], former_too=former_too)


def of_tournaments(
    conn: Connection, tournament_ids: Sequence[str], *, former_too: bool = False
) -> list[Entrant]:
    with conn.cursor(row_factory=class_row(Entrant)) as cursor:
        query = _SELECT + "WHERE e.tournament_id = ANY(%s) AND (%s OR NOT e.former) ORDER BY entry_id, e.id"
        return cursor.execute(query, [list(tournament_ids), former_too]).fetchall()


def by_ids(conn: Connection, entrant_ids: Sequence[int]) -> list[Entrant]:
    """In the order of the ids."""
    with conn.cursor(row_factory=class_row(Entrant)) as cursor:
        query = _SELECT + "JOIN unnest(%s::bigint[]) WITH ORDINALITY given (id, place) ON given.id = e.id"
        return cursor.execute(query + " ORDER BY given.place", [list(entrant_ids)]).fetchall()


def add(conn: Connection, tournament_id: str, entries: Sequence[Entry]) -> list[int]:
    rows = conn.execute(
        """
        INSERT INTO entrants (tournament_id, bot_id, asked_version_id, baseline, late)
        SELECT %s, * FROM unnest(%s::bigint[], %s::bigint[], %s::boolean[], %s::boolean[])
        RETURNING id
        """,
        [
            tournament_id,
            [entry.bot_id for entry in entries],
            [entry.asked_version_id for entry in entries],
            [entry.baseline for entry in entries],
            [entry.late for entry in entries],
        ],
    )
    return [entrant_id for (entrant_id,) in rows]


def remove(conn: Connection, entrant_ids: Sequence[int]) -> None:
    """One that has been pinned stays, as a former entrant, for its matches to refer to."""
    ids = [list(entrant_ids)]
    conn.execute("DELETE FROM entrants WHERE id = ANY(%s::bigint[]) AND version_id IS NULL", ids)
    conn.execute("UPDATE entrants SET former = true WHERE id = ANY(%s::bigint[])", ids)


def set_asked_version(conn: Connection, entrant_id: int, version_id: int | None) -> None:
    conn.execute("UPDATE entrants SET asked_version_id = %s WHERE id = %s", [version_id, entrant_id])


def set_seeding(conn: Connection, entrant_ids: Sequence[int]) -> None:
    """Takes them in order, the best first."""
    query = """
        UPDATE entrants SET seeding = array_position(%(ids)s::bigint[], id) WHERE id = ANY(%(ids)s::bigint[])
    """
    conn.execute(query, {"ids": list(entrant_ids)})


def pin(conn: Connection, version_ids: Mapping[int, int]) -> None:
    """Takes a version's id for each entrant's id."""
    conn.execute(
        """
        UPDATE entrants e
        SET version_id = pins.version_id, excluded_reason = NULL, pinned_at = statement_timestamp()
        FROM unnest(%s::bigint[], %s::bigint[]) pins (id, version_id) WHERE e.id = pins.id
        """,
        [list(version_ids), list(version_ids.values())],
    )


def exclude(conn: Connection, tournament_id: str, reasons: Mapping[int, str]) -> None:
    """Takes a reason for each excluded entrant's id, and lets all the others back in."""
    conn.execute(
        """
        UPDATE entrants SET excluded_reason = (%s::text[])[array_position(%s::bigint[], id)]
        WHERE tournament_id = %s
        """,
        [list(reasons.values()), list(reasons), tournament_id],
    )


def set_disqualified(conn: Connection, entrant_id: int, reason: str | None) -> None:
    conn.execute("UPDATE entrants SET disqualified_reason = %s WHERE id = %s", [reason, entrant_id])
