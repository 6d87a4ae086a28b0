from dataclasses import replace

import pytest

from eights_service.operations.jobs import leases
from eights_service.operations.jobs.committing import commit_piece
from eights_service.operations.jobs.sweeping import beat, sweep
from tests.support.jobs import WORKER, play


@pytest.fixture
def desk(desk):
    beat(desk.ctx, WORKER)
    return desk


def under_way(desk, entrants=("greedy", "random"), **fields):
    """A tournament that has played a little in its first hour."""
    tournament = desk.start(entrants, **fields)
    piece = desk.claim() or desk.claim("http")
    commit_piece(desk.ctx, piece, play(piece))
    desk.sql(
        "UPDATE tournaments SET resumed_at = now() - interval '1 h', starts_at = now() - interval '1 h' "
        "WHERE id = %s",
        tournament,
    )
    return tournament


def seen(desk, tournament_id):
    sweep(desk.ctx)
    tournament = desk.tournament(tournament_id)
    return tournament.reason, tournament.seconds_left


def test_a_tournament_says_which_endpoint_it_waits_for_and_its_pace_leaves_the_wait_out(desk):
    cup = under_way(desk, [desk.endpoint("remote", batch_size=1), "greedy"], games_per_match=20)
    assert seen(desk, cup) == (None, pytest.approx(9 * 3600, rel=0.05))
    piece = desk.claim("http")

    leases.renew(desk.ctx, [piece.job], piece.job.endpoint_ids)
    assert seen(desk, cup) == ("Waiting for an endpoint that is down: remote.", None)

    leases.renew(desk.ctx, [piece.job])
    assert seen(desk, cup) == (None, None)
    commit_piece(desk.ctx, piece, play(piece))
    assert seen(desk, cup)[1] < 3600


@pytest.mark.parametrize("terms", [{"visibility": "private"}, {"format": "knockout", "hide_results": True}])
def test_a_tournament_with_secrets_names_no_bot_and_waits_even_with_no_job_of_its_own(desk, terms):
    desk.start([desk.endpoint("remote", max_concurrency=1), "greedy"])
    job = desk.claim("http").job
    private, unaffected = desk.start(["remote", "greedy"], **terms), desk.start()

    leases.renew(desk.ctx, [job], job.endpoint_ids)

    assert seen(desk, private)[0] == "Waiting for an endpoint that is down."
    assert seen(desk, unaffected)[0] is None


def test_a_disabled_players_tournaments_say_so_and_none_starts_until_they_are_back(desk):
    player = desk.player("ada")
    running = under_way(player)
    waiting = player.start([player.upload("new", ready=False), "greedy"])

    player.set_disabled(True)
    assert seen(desk, running) == seen(desk, waiting) == ("Paused while its owner is disabled.", None)
    assert desk.tournament(waiting).status == "scheduled"

    player.set_disabled(False)
    assert seen(desk, running)[0] is None
    assert seen(desk, waiting)[0] == "Waiting for the admission of 1 version."


def test_a_paused_admission_holds_up_nobodys_start(desk):
    player = desk.player("ada")
    player.upload("twice")
    cup = desk.start([player.upload("twice", ready=False), player.upload("once", ready=False), "greedy"])

    player.set_disabled(True)
    sweep(desk.ctx)

    assert {(each.name, each.number) for each in desk.claim().table} == {("twice", 1), ("greedy", 1)}
    assert desk.tournament(cup).status == "running"


@pytest.mark.parametrize(
    ("lack", "reason"),
    [
        ({"sandbox_problem": "This is not Linux."}, "Waiting for a worker that can run its bots"),
        ({"slots": 0}, "Waiting for a worker that has a play slot"),
    ],
)
def test_a_tournament_says_that_no_worker_can_run_it_until_one_can(desk, lack, reason):
    cup = under_way(desk, [desk.upload("mine"), "greedy"])
    desk.sql("DELETE FROM workers")
    beat(desk.ctx, replace(WORKER, name="unfit", **lack))
    assert seen(desk, cup)[0].startswith(reason)

    beat(desk.ctx, WORKER)

    assert seen(desk, cup)[0] is None


def test_a_tournament_says_that_there_is_no_worker_with_nobody_to_sweep(desk):
    cup = under_way(desk)
    desk.sql("DELETE FROM workers")
    waiting = desk.tournament(cup)
    assert (waiting.reason, waiting.seconds_left) == ("Waiting for a worker: none is running.", None)

    beat(desk.ctx, WORKER)

    assert seen(desk, cup) == (None, None)
