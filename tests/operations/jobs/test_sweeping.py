from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from eights_service.operations.jobs import sweeping
from eights_service.operations.tournaments import scheduling
from eights_service.store import workers
from eights_service.store.database import connect
from tests.support.jobs import WORKER


def wake_ups(desk):
    return {queue: desk.ctx.redis.llen(queue) for queue in ("play", "http")}


def test_lost_wake_ups_are_sent_again_but_do_not_pile_up(desk):
    desk.start([desk.endpoint("remote"), "greedy", "random"])
    desk.ctx.redis.flushall()

    for _ in range(3):
        sweeping.sweep(desk.ctx)

    assert wake_ups(desk) == {"play": 1, "http": 1}


def test_nobody_is_woken_while_all_work_is_in_hand(desk):
    desk.start(games_per_match=2)
    desk.upload("new", ready=False)
    desk.claim_all()
    desk.ctx.redis.flushall()

    sweeping.sweep(desk.ctx)

    assert wake_ups(desk) == {"play": 0, "http": 0}


def test_a_start_weeks_ahead_needs_no_message_and_happens_once_under_many_sweepers(desk):
    tournament = desk.start(starts_at=datetime.now(UTC) + timedelta(weeks=3))
    desk.ctx.redis.flushall()
    sweeping.sweep(desk.ctx)
    assert desk.tournament(tournament).status == "scheduled"

    desk.sql("UPDATE tournaments SET starts_at = now()")
    with ThreadPoolExecutor(4) as sweepers:
        list(sweepers.map(lambda _: sweeping.sweep(desk.ctx), range(8)))

    assert desk.tournament(tournament).status == "running"
    assert desk.sql("SELECT count(*) FROM matches") == [(1,)]


def test_a_dead_workers_piece_of_a_deleted_tournament_is_cleared_away(desk):
    tournament = desk.start()
    desk.claim()
    scheduling.delete(desk.ctx, desk.admin, tournament)
    desk.let_time_pass()

    sweeping.sweep(desk.ctx)

    assert desk.sql("SELECT id FROM jobs") == []


def test_a_tournament_whose_last_match_was_taken_away_finishes(desk):
    tournament = desk.start()
    desk.sql("UPDATE matches SET status = 'cancelled'")

    sweeping.sweep(desk.ctx)

    assert desk.tournament(tournament).status == "finished"


def test_capacity_is_that_of_the_workers_that_still_beat(desk):
    sweeping.beat(desk.ctx, replace(WORKER, name="laptop", slots=4, sandbox_problem="This is not Linux."))
    sweeping.beat(desk.ctx, WORKER)
    with desk.ctx.db.connection() as conn:
        assert workers.capacity(conn) == workers.Capacity(2, 5, 64, True, None)

        desk.sql("UPDATE workers SET alive_until = now() WHERE name = %s", WORKER.name)

        assert workers.capacity(conn) == workers.Capacity(1, 4, 32, False, "This is not Linux.")


def test_a_worker_frozen_in_the_middle_of_a_copy_loses_its_locks(desk, wait_until):
    with connect(desk.ctx.settings.database_url) as frozen, desk.ctx.db.transaction() as bystander:
        frozen.execute(f"SET application_name = '{workers.APPLICATION_NAME}'")
        with (
            pytest.raises(psycopg.OperationalError),
            frozen.cursor().copy("COPY games FROM STDIN"),
            desk.ctx.db.connection() as conn,
        ):
            assert workers.end_frozen_sessions(conn, 600) == 0
            assert wait_until(lambda: workers.end_frozen_sessions(conn, 0.01)) == 1
            wait_until(lambda: not desk.sql("SELECT pid FROM pg_locks WHERE relation = 'games'::regclass"))
        assert bystander.execute("SELECT 1").fetchone() == (1,)
