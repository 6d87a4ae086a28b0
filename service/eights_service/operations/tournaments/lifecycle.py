"""A tournament's life. Whatever has happened to one, `advance` takes it as far as it can now go."""

import logging
from collections.abc import Collection

from eights_service.config.limits import Limits
from eights_service.config.logs import log_context
from eights_service.operations.context import Context
from eights_service.operations.tournaments import finals, pinning
from eights_service.operations.tournaments.following import follow_versions
from eights_service.operations.tournaments.history import RECORD_SECONDS, note_change, record_history
from eights_service.operations.tournaments.layout import lay_out
from eights_service.store import entrants, ladders, matches, tournaments
from eights_service.store.database import Connection, TransientDatabaseError
from eights_service.store.tournaments import Tournament

log = logging.getLogger(__name__)


def advance(
    conn: Connection, tournament_id: str, *, limits: Limits, changed: Collection[int] | None = None
) -> bool:
    """Starts it if it is due, lays out the matches that its format now owes, and finishes it if it is over.

    Call it with the tournament locked, after any event. `changed` are the entries that have been added,
    taken out or ruled on. Given, even empty, it also has a ladder look for new versions and for its end.
    Says whether there is more to play; if so, wake a worker after the commit.
    """
    tournament = tournaments.get(conn, tournament_id)
    if tournament is None:
        return False
    if tournament.started_at is None:
        return _waits_to_start(tournament) and _start(conn, limits, tournament)

    changed = _update_entrants(conn, tournament, changed)
    more = bool(changed or tournament.format.in_stages) and lay_out(conn, tournament, changed)
    # One that failed stays so until it is retried.
    if more and tournament.status == "finished":
        tournaments.set_running(conn, tournament.id)
    all_played = not matches.any_unfinished(conn, tournament.id)
    if tournament.format.is_ladder:
        tournament = record_history(conn, tournament.id, all_played=all_played)
    entries_closed = not (tournament.following or pinning.awaits_extension(conn, tournament))
    if tournament.status in ("running", "failed") and tournament.format.is_over(
        all_played=all_played, entries_closed=entries_closed
    ):
        tournaments.end(conn, tournament.id, "finished")
    return more


def _update_entrants(conn: Connection, tournament: Tournament, changed: Collection[int] | None) -> set[int]:
    """Takes up new versions where the tournament still may, and gives every entry that has changed."""
    found = set(changed or ())
    if tournament.status == "running":
        if tournament.following and changed is not None:
            found |= follow_versions(conn, tournament)
        found |= pinning.pin_extended(conn, tournament)
    if found and tournament.format.is_ladder:
        note_change(conn, tournament)
    return found


def _start(conn: Connection, limits: Limits, tournament: Tournament) -> bool:
    """If it can't, its `reason` says why."""
    if not _has_entrants(conn, limits, tournament):
        return False
    if tournament.format.is_ladder:
        tournaments.set_following(conn, tournament.id, True)
        follow_versions(conn, tournament)
    elif not pinning.pin_at_start(conn, tournament):
        return False
    lay_out(conn, tournament, None)
    tournaments.set_running(conn, tournament.id)
    log.info("Started the tournament", extra={"tournament": tournament.id})
    return True


def advance_due(ctx: Context) -> int:
    """Advances every tournament that time or a verdict may have moved, and says how many have more to play.

    Safe from many callers at once.
    """
    with ctx.db.connection() as conn:
        due = tournaments.due_ids(conn, RECORD_SECONDS)
    with_more = 0
    for tournament_id in due:
        with log_context(tournament=tournament_id):
            try:
                with_more += _advance_one(ctx, tournament_id)
            except TransientDatabaseError:
                raise
            except Exception:
                # One that can't be laid out must not keep the others, or the caller's other work, waiting.
                log.exception("Could not advance the tournament")
                _give_up(ctx, tournament_id)
    return with_more


def _advance_one(ctx: Context, tournament_id: str) -> bool:
    with ctx.db.connection() as conn:
        seen = tournaments.get(conn, tournament_id)
        if seen is None:
            return False
        count = _count_entrants(conn, seen)
    # The slow thinking comes first: a worker that is long silent in a transaction is taken for frozen.
    seen.format.prepare(count)
    with ctx.db.transaction() as conn:
        # A ladder's lock is held only briefly, by commits, and an author is waiting.
        if not tournaments.lock(conn, tournament_id, wait=seen.following):
            return False
        return advance(conn, tournament_id, limits=ctx.settings.limits, changed=())


def _count_entrants(conn: Connection, tournament: Tournament) -> int:
    """How many its tables are likely to be laid out for."""
    if not tournament.format.is_ladder:
        return pinning.count_ready(conn, tournament.id)
    return sum(state.admitted_id is not None for state in ladders.entry_states(conn, tournament.id))


def _waits_to_start(tournament: Tournament) -> bool:
    return tournament.status == "scheduled" and tournament.due


def _has_entrants(conn: Connection, limits: Limits, tournament: Tournament) -> bool:
    """False only for a final whose entrants are not known yet."""

    def any_entered() -> bool:
        return any(not each.baseline for each in entrants.of_tournament(conn, tournament.id))

    if tournament.entrants_from is None or any_entered():
        return True
    finals.take_entrants(conn, limits, tournament, tournament.entrants_from)
    return any_entered()


def _give_up(ctx: Context, tournament_id: str) -> None:
    with ctx.db.transaction() as conn:
        tournament = tournaments.lock(conn, tournament_id)
        if tournament and _waits_to_start(tournament):
            tournaments.end(conn, tournament_id, "failed", "It could not start. The server's log says why.")
