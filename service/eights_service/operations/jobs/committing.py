"""Storing what a job made: in one transaction, fenced by its lease, and so safe to repeat."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from eights.arena.admission import Admission
from eights.arena.records import Cause, PlayedGame, Thinking
from eights_service.operations.context import Context
from eights_service.operations.jobs import monitoring, pacing, sweeping
from eights_service.operations.jobs.claiming import Check
from eights_service.operations.jobs.piece import Piece
from eights_service.operations.results.recording import Recording, record_games
from eights_service.operations.tournaments.lifecycle import advance
from eights_service.operations.tournaments.space import stop_if_out_of_space
from eights_service.store import admissions, bots, endpoints, jobs, logs, pieces, space, thinking, tournaments
from eights_service.store.attempts import Ending
from eights_service.store.database import Connection
from eights_service.store.jobs import Job
from eights_service.store.pieces import Pace


@dataclass(frozen=True, slots=True)
class Played:
    """What came of a piece and its companions. `games` is by match's id, and the rest by entrant's."""

    games: Mapping[int, Sequence[PlayedGame]]
    paces: Mapping[int, Pace]
    logs: Mapping[int, str]
    thinking: Mapping[int, Thinking] = field(default_factory=dict)


def commit_piece(ctx: Context, piece: Piece, played: Played) -> bool:
    """Stores the games of each piece of its block that has some. False unless all of them were stored.

    Nothing is stored of a piece whose lease is lost, that is already in, or that is not wanted.
    """
    tournament_id = piece.tournament.id
    offered = [
        (each.job, Recording(each.match, games))
        for each in piece.block
        if (games := played.games.get(each.match.id))
    ]
    with ctx.db.transaction() as conn:
        if not (stored := _pass_the_fence(conn, tournament_id, offered)):
            return False
        decided = record_games(conn, [recording for _, recording in stored], ctx.settings.limits)
        _note_entrants(ctx, conn, piece, played)
        if decided:
            pieces.finish_early(conn, piece.match.id)
            tournaments.recount_games(conn, tournament_id)
        deals = {recording.match.id: job.deal_count for job, recording in stored}
        a_match_is_over = decided or pieces.credit(conn, tournament_id, deals)
        more = a_match_is_over and advance(conn, tournament_id, limits=ctx.settings.limits)
        stop_if_out_of_space(conn, ctx.settings.limits, piece.tournament)
    if more:
        sweeping.wake_all(ctx)
    monitoring.count_games(ctx, [game for _, recording in stored for game in recording.played])
    return len(stored) == len(offered)


def _pass_the_fence(
    conn: Connection, tournament_id: str, offered: list[tuple[Job, Recording]]
) -> list[tuple[Job, Recording]]:
    """Takes the locks, ends the jobs, and gives those whose games are to be stored."""
    running = pieces.lock_for_commit(conn, tournament_id, [recording.match.id for _, recording in offered])
    wanted = [(job, _ending(recording.played)) for job, recording in offered if job.match_id in running]
    removed = jobs.remove_all(conn, wanted) if wanted else set()
    for job, _ in offered:
        if job.match_id not in running:
            jobs.release(conn, job, "given_back")
    return [(job, recording) for job, recording in offered if job.id in removed]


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
    for entrant in piece.entrants:
        pace = played.paces.get(entrant.entrant_id)
        if pace and pacing.is_news(entrant.pace, pace):
            news[entrant.entrant_id] = pace
        if text := played.logs.get(entrant.entrant_id):
            logs.add_log(conn, entrant.version_id, text, ctx.settings.limits, piece.match.tournament_id)
    if news:
        pieces.set_paces(conn, news)
    thinking.add(conn, played.thinking)
