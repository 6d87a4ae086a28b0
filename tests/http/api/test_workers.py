from dataclasses import replace

from eights.arena.records import Cause, Fault
from eights_service.operations.jobs import leases, sweeping
from eights_service.operations.jobs.committing import commit_check, commit_piece
from eights_service.store import attempts
from tests.operations.jobs.test_committing import READY
from tests.support.apps import problem
from tests.support.jobs import WORKER, Desk, play
from tests.support.tournaments import ok

SOUND, OVERLOADED = replace(WORKER, name="sound-1"), replace(WORKER, name="overloaded-1")


def with_timeouts(played):
    fault = Fault(0, 1, 0, Cause.TIMEOUT, "Too late.", {}, None)
    [(match_id, games)] = played.games.items()
    return replace(played, games={match_id: [game._replace(faults=(fault,)) for game in games]})


def test_an_admin_sees_which_machine_has_the_timeouts_and_in_which_matches(start_app):
    app = start_app(lease_seconds=600)
    desk = Desk(app.ctx)
    sweeping.beat(app.ctx, SOUND)
    desk.upload("new", ready=False)
    commit_check(app.ctx, desk.claim(worker=SOUND), READY, "")
    cup = desk.start(games_per_match=4)
    late = desk.claim(worker=OVERLOADED)
    commit_piece(app.ctx, late, with_timeouts(play(late)))
    leases.report_error(app.ctx, desk.claim(worker=OVERLOADED).job, "OSError")
    desk.let_time_pass()
    again = desk.claim(worker=SOUND)
    commit_piece(app.ctx, again, play(again))

    def listed(path, *fields):
        return [tuple(each[field] for field in fields) for each in ok(app.admin.get(path))["items"]]

    assert listed("/v1/workers", "name", "alive", "attempts", "failed_attempts", "games", "timeouts") == [
        ("sound-1", True, 2, 0, 2, 0),
        ("overloaded-1", False, 2, 1, 2, 2),
    ]
    assert listed(f"/v1/workers?tournament={cup}", "attempts") == [(1,), (2,)]
    assert listed("/v1/attempts?troubled=true", "worker", "match", "first_deal", "outcome") == [
        ("overloaded-1", str(late.match.id), 1, "error"),
        ("overloaded-1", str(late.match.id), 0, "stored"),
    ]
    assert listed("/v1/attempts?worker=sound-1", "bot", "tournament", "attempt") == [
        (None, cup, 1),
        ("new", None, 0),
    ]
    assert listed(ok(app.admin.get("/v1/workers?limit=1"))["next"], "name") == [("overloaded-1",)]
    problem(app.admin.get("/v1/attempts?tournament=nothing"), 404)
    problem(app.player().get("/v1/workers"), 403)

    with app.ctx.db.connection() as conn:
        attempts.keep_newest(conn, 1)
    assert listed("/v1/attempts", "worker") == [("sound-1",)]
