import pytest

from eights_service.model.errors import Conflict
from eights_service.operations.jobs import leases
from eights_service.operations.jobs.committing import commit_piece
from eights_service.operations.jobs.sweeping import sweep
from tests.support.jobs import play


def end_in_an_error(desk):
    leases.report_error(desk.ctx, desk.claim().job, "ValueError")
    desk.let_time_pass()


def lose_the_worker(desk):
    assert desk.claim()
    desk.let_time_pass()
    sweep(desk.ctx)


def test_a_renewed_lease_is_not_taken_back(desk):
    desk.start(games_per_match=2)
    piece = desk.claim()
    desk.let_time_pass()

    assert leases.renew(desk.ctx, [piece.job])
    sweep(desk.ctx)

    assert desk.claim() is None


def test_a_job_pauses_after_an_error(desk):
    desk.start(games_per_match=2)
    for _ in range(leases.MOST_ERRORS - 2):
        end_in_an_error(desk)

    leases.report_error(desk.ctx, desk.claim().job, "ValueError")

    assert desk.claim() is None


@pytest.mark.parametrize(
    ("mishap", "most", "reason"),
    [
        (end_in_an_error, leases.MOST_ERRORS, "ended in an error 5 times (ValueError)"),
        (lose_the_worker, leases.MOST_CRASHES, "lost its worker or its sandbox 12 times"),
    ],
)
def test_work_that_fails_again_and_again_fails_its_tournament_until_it_is_retried(desk, mishap, most, reason):
    tournament = desk.start(games_per_match=2)
    for _ in range(most):
        assert desk.tournament(tournament).status == "running"
        mishap(desk)
    sweep(desk.ctx)

    assert desk.tournament(tournament).status == "failed"
    assert reason in desk.tournament(tournament).reason
    assert desk.claim() is None

    leases.retry(desk.ctx, desk.admin, tournament)
    mishap(desk)
    piece = desk.claim()

    assert commit_piece(desk.ctx, piece, play(piece))
    assert (desk.tournament(tournament).status, desk.tournament(tournament).reason) == ("finished", None)


def test_restarts_are_never_held_against_a_job(desk):
    tournament = desk.start(games_per_match=2)

    for _ in range(2 * leases.MOST_CRASHES):
        leases.give_back(desk.ctx, desk.claim().job)

    assert desk.tournament(tournament).status == "running"


def test_an_admission_that_we_cannot_do_says_whose_failure_it_is(desk):
    desk.upload("unlucky", ready=False)

    for _ in range(leases.MOST_ERRORS):
        end_in_an_error(desk)

    [(rejection,)] = desk.sql("SELECT rejection FROM versions WHERE status = 'rejected'")
    assert "the service's failure, not a bot's" in rejection
    assert desk.sql("SELECT id FROM jobs") == []


def test_only_a_failed_tournament_can_be_retried(desk):
    with pytest.raises(Conflict, match="Only a failed"):
        leases.retry(desk.ctx, desk.admin, desk.start())
