"""What bots printed: a few entries for each bot, each of a bounded size."""

from dataclasses import dataclass
from datetime import datetime

from eights_service.config.limits import Limits
from eights_service.model.paging import Paging
from eights_service.store.access import READS_OUTPUT, READS_VERSION, Viewer
from eights_service.store.database import Connection

_CUT = "\n[The log was cut here.]\n"


@dataclass(frozen=True, slots=True)
class LogEntry:
    id: int
    version: int
    tournament_id: str | None
    """None for what was printed during admission."""
    text: str
    created_at: datetime


def add_log(
    conn: Connection, version_id: int, text: str, limits: Limits, tournament_id: str | None = None
) -> None:
    """Keep what a version printed, if anything, and drop the bot's oldest entries past the limit."""
    if not text:
        return
    [(bot_id,)] = conn.execute(
        """INSERT INTO logs (bot_id, version_id, tournament_id, text)
           SELECT bot_id, id, %s, %s FROM versions WHERE id = %s RETURNING bot_id""",
        (tournament_id, _storable(text, limits.max_log_bytes), version_id),
    )
    # Two matches of the same bots commit in either order, so neither may wait for the other's deletions.
    conn.execute(
        """DELETE FROM logs WHERE id IN (
               SELECT id FROM logs
               WHERE bot_id = %(bot)s AND id <= (
                   SELECT id FROM logs WHERE bot_id = %(bot)s ORDER BY id DESC OFFSET %(kept)s LIMIT 1)
               FOR UPDATE SKIP LOCKED)""",
        {"bot": bot_id, "kept": limits.max_logs_per_bot},
    )


def _storable(text: str, most_bytes: int) -> str:
    content = text.replace("\x00", "\ufffd").encode(errors="replace")
    return content[:most_bytes].decode(errors="ignore") + (_CUT if len(content) > most_bytes else "")


def list_logs(
    conn: Connection, viewer: Viewer, bot_id: int, paging: Paging, version: int | None
) -> list[LogEntry]:
    """Newest first."""
    query = f"""
        SELECT l.id, v.number, l.tournament_id, l.text, l.created_at
        FROM logs l JOIN versions v ON v.id = l.version_id JOIN bots b ON b.id = l.bot_id
        LEFT JOIN tournaments t ON t.id = l.tournament_id
        WHERE l.bot_id = %(bot)s
          AND CASE WHEN l.tournament_id IS NULL THEN {READS_VERSION} ELSE {READS_OUTPUT} END
          AND (%(cursor)s::bigint IS NULL OR l.id < %(cursor)s)
          AND (%(version)s::integer IS NULL OR v.number = %(version)s)
        ORDER BY l.id DESC LIMIT %(fetch)s"""
    values = {"bot": bot_id, "cursor": paging.cursor, "version": version, "fetch": paging.fetch}
    return [LogEntry(*row) for row in conn.execute(query, values | viewer.values)]
