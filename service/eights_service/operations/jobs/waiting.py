"""Finding out what each running tournament waits for, so that its `reason` can say so."""

from collections import defaultdict
from collections.abc import Sequence

from eights.kinds import DIAL_IN, HTTP, KINDS
from eights_service.operations.context import Context
from eights_service.operations.tournaments.viewing import sees_results
from eights_service.store import tournaments, waits, workers
from eights_service.store.database import Connection
from eights_service.store.waits import Awaited, Watched
from eights_service.store.workers import Worker

_MOST_NAMED = 3
_REMOTE_WAITS = (
    (HTTP, "an endpoint that is down", "endpoints that are down"),
    (DIAL_IN, "a bot that is not connected", "bots that are not connected"),
)


def note_waits(ctx: Context) -> None:
    with ctx.db.connection() as conn:
        if not (running := waits.running(conn)):
            return
        live = workers.live(conn)
        down = waits.down_endpoints(conn)
        unfit = _kinds_nobody_runs(live)
        awaited = defaultdict(list)
        for entrant in waits.entrants_to_play(conn, bot_ids=down, kinds=unfit):
            awaited[entrant.tournament_id].append(entrant)
        slotless = _without_play_slots(conn, live)
        for tournament in running:
            text = _describe(
                conn, tournament, awaited[tournament.id], unfit, slotless=tournament.id in slotless
            )
            if text != tournament.waits_for:
                waits.set_waits_for(conn, tournament.id, text)


def _kinds_nobody_runs(live: Sequence[Worker]) -> set[str]:
    return {kind.name for kind in KINDS.values() if live and all(kind.needs & each.lacks for each in live)}


def _without_play_slots(conn: Connection, live: Sequence[Worker]) -> set[str]:
    return waits.with_matches_in(conn, "play") if live and not any(each.slots for each in live) else set()


def _describe(
    conn: Connection, tournament: Watched, awaited: Sequence[Awaited], unfit: set[str], *, slotless: bool
) -> str | None:
    if tournament.paused:
        return waits.PAUSED
    sentences = []
    if slotless:
        sentences.append("Waiting for a worker that has a play slot (EIGHTS_WORKERS).")
    if titles := sorted({KINDS[each.kind].title for each in awaited if each.kind in unfit}):
        sentences.append(f"Waiting for a worker that can run its bots ({', '.join(titles)}). See /health.")
    for kind, one, several in _REMOTE_WAITS:
        if bots := list(dict.fromkeys(each.bot for each in awaited if each.kind == kind.name)):
            what = one if len(bots) == 1 else f"{len(bots)} {several}"
            named = ", ".join(bots[:_MOST_NAMED]) + (" and more" if len(bots) > _MOST_NAMED else "")
            sentences.append(
                f"Waiting for {what}{f': {named}' if _is_open_to_all(conn, tournament.id) else ''}."
            )
    return " ".join(sentences) or None


def _is_open_to_all(conn: Connection, tournament_id: str) -> bool:
    """All who know of a tournament read its reason, and a name tells who plays, or has gone through."""
    tournament = tournaments.get(conn, tournament_id)
    return tournament is not None and sees_results(None, tournament)
