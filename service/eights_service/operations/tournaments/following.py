"""Keeping a ladder's entrants on their newest admitted versions, until its end pins them."""

from collections.abc import Container, Iterator, Sequence
from datetime import timedelta

from eights_service.operations.context import Context
from eights_service.operations.tournaments.pinning import waiting_for_admissions
from eights_service.store import ladders, pins, tournaments
from eights_service.store.database import Connection
from eights_service.store.ladders import EntryState, Move
from eights_service.store.tournaments import Tournament


def follow_versions(conn: Connection, ladder: Tournament) -> set[int]:
    """Gives the entries whose version has changed. Past the end, it pins them once no verdict is awaited."""
    may_close = ladder.past_its_end and pins.hold_entered_bots(conn, ladder.id)
    states = ladders.entry_states(conn, ladder.id)
    moves = list(zip(states, _moves(ladder, states), strict=True))
    changed = [(state, move) for state, move in moves if move.version_id != state.version_id]
    if ladders.note_followed(conn, [move for state, move in moves if move.version_id == state.version_id]):
        tournaments.touch(conn, ladder.id)
    if changed:
        ladders.replace_entrants(conn, [move for _, move in changed])

    if may_close:
        if awaited := sum(
            state.newer_awaited and not (state.disqualified or state.retired) for state in states
        ):
            tournaments.set_reason(conn, ladder.id, waiting_for_admissions(awaited))
        else:
            tournaments.set_following(conn, ladder.id, False)
    return {state.entry_id for state, _ in changed}


def prune_ladders(ctx: Context) -> None:
    """Deletes the games of versions that were replaced long ago. Their history stays."""
    most = ctx.settings.limits.max_old_versions_per_ladder_entrant
    with ctx.db.connection() as conn:
        for tournament_id in ladders.with_too_many_former(conn, most):
            with conn.transaction():
                held = tournaments.lock(conn, tournament_id, wait=False)
                if held and ladders.prune(conn, tournament_id, most):
                    tournaments.touch(conn, tournament_id)


def _moves(ladder: Tournament, states: Sequence[EntryState]) -> Iterator[Move]:
    taken = set()
    held = {state.version_id for state in states}
    for state in states:
        waits = _must_wait(ladder, state, held)
        version_id = state.followed_version_id if waits else state.admitted_id
        if version_id is None:
            yield Move(state.entrant_id, None, _why_absent(state))
        elif version_id in taken:
            yield Move(state.entrant_id, version_id, "It stands for a version that is entered already.")
        else:
            taken.add(version_id)
            yield Move(state.entrant_id, version_id)


def _must_wait(ladder: Tournament, state: EntryState, held: Container[int | None]) -> bool:
    if state.disqualified:
        # The end pins it like any other, since it may be reinstated afterwards.
        return not ladder.past_its_end or state.admitted_id is None or state.admitted_id in held
    if state.admitted_id is None:
        return False
    # While an earlier version holds its row, one that is overtaken before it has played is never laid out.
    if state.newer_awaited and state.version_id is not None:
        return True
    cooldown = timedelta(seconds=0 if ladder.past_its_end else ladder.values["cooldown_seconds"])
    return state.last_pinned_at is not None and ladder.read_at < state.last_pinned_at + cooldown


def _why_absent(state: EntryState) -> str:
    if state.retired:
        return "It is retired."
    if state.admitted_id is None:
        return "It has no admitted version to play."
    return "It plays once the ladder's cooldown has passed."
