"""Storing what a job made: in one transaction, fenced by its lease, and so safe to repeat."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from eights.arena.admission import Admission
from eights.arena.records import Cause, PlayedGame, Thinking
from eights_service.operations.context import Context
from eights_service.operations.jobs import monitoring, pacing, sweeping
from eights_service.operations.jobs.claiming import Check, Piece
from eights_service.operations.results.recording import Recording, record_games
from eights_service.operations.tournaments.lifecycle import advance
from eights_service.operations.tournaments.space import stop_if_out_of_space
from eights_service.store import admissions, bots, endpoints, jobs, logs, pieces, space, thinking, tournaments
from eights_service.store.attempts import Ending
from eights_service.store.database import Connection
from eights_service.store.pieces import Pace


@dataclass(frozen=True, slots=True)
class Played:
    """What came of a piece. The mappings are by entrant's id."""

    games: Sequence[PlayedGame]
    paces: Mapping[int, Pace]
    logs: Mapping[int, str]
    thinking: Mapping[int, Thinking] = field(default_factory=dict)


def commit_piece(ctx: Context, piece: Piece, played: Played) -> bool:
    """False, with nothing stored, if the lease is lost, the piece is already in, or it is not wanted."""
    job, match = piece.job, piece.match
    recording = Recording(match, played.games)
    with ctx.db.transaction() as conn:
        if not pieces.lock_for_commit(conn, job):
            jobs.release(conn, job, "given_back")
            return False
        if not jobs.remove(conn, job, _ending(played.games)):
            return False
        decided = record_games(conn, recording, ctx.settings.limits)
        _note_entrants(ctx, conn, piece, played)
        if decided:
            pieces.finish_early(conn, match.id)
            tournaments.recount_games(conn, match.tournament_id)
        match_is_over = decided or pieces.credit(conn, job)
        more = match_is_over and advance(conn, match.tournament_id, limits=ctx.settings.limits)
        stop_if_out_of_space(conn, ctx.settings.limits, piece.tournament)
    if more:
        sweeping.wake_all(ctx)
    monitoring.count_games(ctx, played.games)
    return True


def commit_check(ctx: Context, check: Check, admission: Admission, log: str) -> bool:
    """False if the lease is lost, or if the verdict is on a URL that has changed and must be checked anew."""
    checked = check.version
    with ctx.db.transaction() as conn:
        if not jobs.remove(conn, check.job, Ending("stored")):
            return False
        bots.lock_bot(conn, checked.bot_id)
        outdated = admissions.get(conn, checked.version_id) != checked
        admissions.set_verdict(conn, checked.version_id, admission.rejection, admission.warnings)
        if outdated:
            # As a recheck, so that changing the URL again and again puts off no tournament's start.
            bots.check_again(conn, checked.version_id)
            return False
        if admission.ready:
            endpoints.put_into_effect(conn, checked.version_id)
        if log:
            logs.add_log(conn, checked.version_id, log, ctx.settings.limits)
        # Each bot keeps a few logs and faults, and a retired one doesn't count against a player's bots.
        space.forget_long_retired(conn, check.job.owner_id, ctx.settings.limits.max_bots_per_player)
    return True


def _ending(games: Sequence[PlayedGame]) -> Ending:
    causes = Counter(fault.cause for game in games for fault in game.faults)
    return Ending("stored", len(games), causes[Cause.TIMEOUT], causes[Cause.UNREACHABLE])


def _note_entrants(ctx: Context, conn: Connection, piece: Piece, played: Played) -> None:
    news = {}
    for entrant in piece.table:
        pace = played.paces.get(entrant.entrant_id)
        if pace and pacing.is_news(entrant.pace, pace):
            news[entrant.entrant_id] = pace
        if text := played.logs.get(entrant.entrant_id):
            logs.add_log(conn, entrant.version_id, text, ctx.settings.limits, piece.match.tournament_id)
    if news:
        pieces.set_paces(conn, news)
    thinking.add(conn, played.thinking)
