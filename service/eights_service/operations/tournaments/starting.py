"""Starting a tournament whose time has come: pinning versions and laying out matches, exactly once."""

import logging

from eights_service.config.logs import log_context
from eights_service.operations.context import Context
from eights_service.operations.tournaments import layout
from eights_service.operations.tournaments.layout import Schedule, Size
from eights_service.store import candidates, entrants, matches, tournaments
from eights_service.store.candidates import Pin
from eights_service.store.database import Connection, DatabaseUnavailable
from eights_service.store.tournaments import Tournament

log = logging.getLogger(__name__)


def start_due(ctx: Context) -> int:
    """Starts every tournament that can start, and says how many did. Safe from many callers at once."""
    with ctx.db.connection() as conn:
        due = tournaments.due_ids(conn)
    started = 0
    for tournament_id in due:
        with log_context(tournament=tournament_id):
            try:
                schedule = _prepare(ctx, tournament_id)
                with ctx.db.transaction() as conn:
                    started += _start_if_free(conn, tournament_id, schedule)
            except DatabaseUnavailable:
                raise
            except Exception:
                # One that can't be laid out must not keep the others, or the caller's other work, waiting.
                log.exception("Could not start the tournament")
                _give_up(ctx, tournament_id)
    return started


def start_if_quick(conn: Connection, tournament_id: str, size: Size) -> None:
    """For a request that may have made it due, in that request's transaction. Wake a worker afterwards."""
    if size.quick:
        _start_if_free(conn, tournament_id)


def _prepare(ctx: Context, tournament_id: str) -> Schedule | None:
    """Does the slow thinking first: a worker that is long silent in a transaction is taken for frozen."""
    with ctx.db.connection() as conn:
        tournament = tournaments.get(conn, tournament_id)
        pins = candidates.pins_at_start(conn, tournament_id)
    if tournament is None or tournament.format != "round_robin" or _count_checking(pins):
        return None
    version_ids, _ = _pins_and_exclusions(pins)
    return Schedule.find(tournament, len(version_ids))


def _start_if_free(conn: Connection, tournament_id: str, schedule: Schedule | None = None) -> bool:
    tournament = tournaments.lock(conn, tournament_id, wait=False)
    return tournament is not None and _waits_to_start(tournament) and _start(conn, tournament, schedule)


def _waits_to_start(tournament: Tournament) -> bool:
    return tournament.status == "scheduled" and tournament.due


def _give_up(ctx: Context, tournament_id: str) -> None:
    with ctx.db.transaction() as conn:
        tournament = tournaments.lock(conn, tournament_id)
        if tournament and _waits_to_start(tournament):
            tournaments.end(conn, tournament_id, "failed", "It could not start. The server's log says why.")


def _start(conn: Connection, tournament: Tournament, schedule: Schedule | None) -> bool:
    if not candidates.hold_entered_bots(conn, tournament.id):
        return False
    pins = candidates.pins_at_start(conn, tournament.id)
    if checking := _count_checking(pins):
        versions = "1 version" if checking == 1 else f"{checking:,} versions"
        tournaments.set_reason(conn, tournament.id, f"Waiting for the admission of {versions}.")
        return False

    version_ids, exclusions = _pins_and_exclusions(pins)
    entrants.exclude(conn, tournament.id, exclusions)
    if shortage := Size.of(tournament, entrants.by_ids(conn, list(version_ids))).shortage():
        tournaments.set_planned_games(conn, tournament.id, 0)
        tournaments.end(conn, tournament.id, "failed", " ".join(["It could not start.", *shortage.values()]))
        return False

    entrants.pin(conn, version_ids)
    tables = layout.tables(tournament, entrants.by_ids(conn, list(version_ids)), schedule)
    matches.add(conn, tournament.id, tables, tournament.deals_per_match)
    tournaments.recount_games(conn, tournament.id)
    tournaments.set_running(conn, tournament.id)
    log.info("Started the tournament", extra={"tournament": tournament.id, "entrants": len(version_ids)})
    return True


def _count_checking(pins: list[Pin]) -> int:
    return sum(pin.status == "checking" and not pin.retired for pin in pins)


def _pins_and_exclusions(pins: list[Pin]) -> tuple[dict[int, int], dict[int, str]]:
    """By entrant: the versions that play, and why each of the others is excluded."""
    entrant_ids: dict[int, int] = {}
    exclusions = {}
    for pin in pins:
        if pin.retired:
            exclusions[pin.entrant_id] = "It was retired before the start."
        elif pin.version_id is None:
            exclusions[pin.entrant_id] = "No version was received by the start time."
        elif pin.status == "rejected":
            # The rejection itself may quote the source, which is for the owner alone.
            exclusions[pin.entrant_id] = (
                f"Version {pin.version} was rejected, and no other could play instead."
            )
        elif pin.version_id in entrant_ids:
            exclusions[pin.entrant_id] = f"It stands for version {pin.version}, which is entered already."
        else:
            entrant_ids[pin.version_id] = pin.entrant_id
    return {entrant_id: version_id for version_id, entrant_id in entrant_ids.items()}, exclusions
