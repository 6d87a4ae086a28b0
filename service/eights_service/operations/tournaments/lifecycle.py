"""A tournament's life. Whatever has happened to one, `advance` takes it as far as it can now go."""

import logging

from eights_service.config.logs import log_context
from eights_service.operations.context import Context
from eights_service.operations.tournaments import pinning
from eights_service.operations.tournaments.layout import lay_out
from eights_service.store import matches, tournaments
from eights_service.store.database import Connection, TransientDatabaseError
from eights_service.store.tournaments import Tournament

log = logging.getLogger(__name__)


def advance(conn: Connection, tournament_id: str, *, changed_entrant: int | None = None) -> bool:
    """Starts it if it is due, lays out the matches that its format owes, and finishes it if it is over.

    Call it with the tournament locked: after a request, a stored match or a verdict, or at any other time.
    `changed_entrant` is one that has just been added or ruled on. Says whether it laid out a match;
    if so, wake a worker after the commit.
    """
    tournament = tournaments.get(conn, tournament_id)
    if tournament is None:
        return False
    if tournament.started_at is None:
        if not (_waits_to_start(tournament) and pinning.pin_at_start(conn, tournament)):
            return False
        lay_out(conn, tournament)
        tournaments.set_running(conn, tournament.id)
        log.info("Started the tournament", extra={"tournament": tournament.id})
        return True

    tables_may_differ = changed_entrant is not None or tournament.format.in_stages
    added = tables_may_differ and lay_out(conn, tournament, changed_entrant)
    # One that failed stays so until it is retried.
    if added and tournament.status == "finished":
        tournaments.set_running(conn, tournament.id)
    if tournament.status in ("running", "failed"):
        all_played = not matches.any_unfinished(conn, tournament.id)
        if tournament.format.is_over(all_played=all_played):
            tournaments.end(conn, tournament.id, "finished")
    return added


def advance_due(ctx: Context) -> int:
    """Advances every tournament that time or a verdict may have moved, and says how many got new matches.

    Safe from many callers at once.
    """
    with ctx.db.connection() as conn:
        due = tournaments.due_ids(conn)
    with_new_matches = 0
    for tournament_id in due:
        with log_context(tournament=tournament_id):
            try:
                _prepare(ctx, tournament_id)
                with ctx.db.transaction() as conn:
                    if tournaments.lock(conn, tournament_id, wait=False):
                        with_new_matches += advance(conn, tournament_id)
            except TransientDatabaseError:
                raise
            except Exception:
                # One that can't be laid out must not keep the others, or the caller's other work, waiting.
                log.exception("Could not advance the tournament")
                _give_up(ctx, tournament_id)
    return with_new_matches


def _prepare(ctx: Context, tournament_id: str) -> None:
    """Does the slow thinking first: a worker that is long silent in a transaction is taken for frozen."""
    with ctx.db.connection() as conn:
        tournament = tournaments.get(conn, tournament_id)
        entrants = pinning.count_ready(conn, tournament_id)
    if tournament and entrants:
        tournament.format.prepare(entrants)


def _waits_to_start(tournament: Tournament) -> bool:
    return tournament.status == "scheduled" and tournament.due


def _give_up(ctx: Context, tournament_id: str) -> None:
    with ctx.db.transaction() as conn:
        tournament = tournaments.lock(conn, tournament_id)
        if tournament and _waits_to_start(tournament):
            tournaments.end(conn, tournament_id, "failed", "It could not start. The server's log says why.")
