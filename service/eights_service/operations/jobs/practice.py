"""A practice game as a job: its bots' moves up to the person's next, or a hint."""

from dataclasses import dataclass, replace

from eights.arena.records import Cause
from eights_service.operations.context import Context
from eights_service.operations.practice.playing import versions_in
from eights_service.operations.practice.positions import Position, Versions
from eights_service.store import jobs, practice
from eights_service.store.attempts import Ending
from eights_service.store.database import Connection
from eights_service.store.jobs import Job
from eights_service.store.practice import StoredGame


@dataclass(frozen=True, slots=True)
class Practice:
    """A practice game that waits for a bot, leased."""

    job: Job
    game: StoredGame
    versions: Versions


def commit_practice(ctx: Context, job: Job, game: StoredGame) -> bool:
    """False, with nothing stored, if the lease is lost."""
    with ctx.db.transaction() as conn:
        practice.get(conn, game.id, lock=True)
        if not jobs.remove(conn, job, Ending("stored")):
            return False
        practice.save(conn, game)
    return True


def with_hint(game: StoredGame, *, move: str | None = None, fault: str | None = None) -> StoredGame:
    return replace(game, hint_move=move, hint_fault=fault, queue=None, thinker_ids=[])


def go_on_without_the_bot(conn: Connection, game_id: str, reason: str) -> None:
    """For a job that we can't do. The game must be locked."""
    jobs.withdraw_practice(conn, game_id)
    if not (game := practice.get(conn, game_id)):
        return
    position = Position(game, versions_in(conn, game))
    if position.waits_for_a_bot:
        position.forfeit(Cause.EXCEPTION, reason)
        position.make_quick_moves()
        practice.save(conn, position.as_stored())
    else:
        practice.save(conn, with_hint(game, fault=reason))
