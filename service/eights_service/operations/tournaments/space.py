"""The limit on what a player's tournaments may store."""

from eights_service.config.limits import Limits, setting_name
from eights_service.model.errors import Conflict
from eights_service.store import space, tournaments
from eights_service.store.database import Connection
from eights_service.store.tournaments import Tournament


def check_space(conn: Connection, limits: Limits, owner_id: int, new_matches: int = 0) -> None:
    """Raises Conflict unless the owner's tournaments are within the limit, with this many more matches."""
    if excess := _excess(conn, limits, owner_id, new_matches * space.MATCH_BYTES):
        raise Conflict(f"{excess} Delete a tournament to make room.")


def stop_if_out_of_space(conn: Connection, limits: Limits, tournament: Tournament) -> None:
    """Fails a tournament that has games still to play, if its owner is past the limit. It must be locked."""
    if not tournament.group and (excess := _excess(conn, limits, tournament.owner_id, 0)):
        now = tournaments.get(conn, tournament.id)
        if now and now.status == "running":
            advice = "Its games so far stand. Once its owner has deleted another, an admin can retry it."
            tournaments.end(conn, tournament.id, "failed", f"It ran out of space. {excess} {advice}")


def _excess(conn: Connection, limits: Limits, owner_id: int, more: int) -> str | None:
    used, most = space.used_by_player(conn, owner_id), limits.max_stored_bytes_per_player
    if used is None or used + more <= most:
        return None
    setting = setting_name("max_stored_bytes_per_player")
    needed = f", and this one needs {more:,} before its first game" if used <= most else ""
    return f"A player's tournaments may store {most:,} bytes ({setting}). They take {used:,}{needed}."
