import pytest

from eights_service.operations.jobs import monitoring, stalls
from eights_service.operations.jobs.claiming import claim
from eights_service.store.database import DatabaseFull
from eights_service.store.workers import Worker
from tests.support.apps import serving_app
from tests.support.work import schedule


@pytest.fixture
def app(settings):
    """It has a live worker, as far as Postgres knows, but nothing takes its work."""
    with serving_app(settings) as served:
        served.ctx.redis.flushall()
        served.sql(
            "INSERT INTO workers (name, slots, http_slots, alive_until) VALUES ('w', 1, 1, 'infinity')"
        )
        yield served


def let_pass(app, seconds):
    stalls.watch(app.ctx)
    for mark in app.ctx.redis.keys("eights:unattended:*"):
        app.ctx.redis.expire(mark, app.ctx.redis.ttl(mark) - seconds)


def health(app):
    answer = app.anonymous.get("/health")
    return answer.status_code, answer.json()["stalled"]


def test_work_that_no_slot_comes_for_is_reported_until_one_does(app):
    let_pass(app, 3600)
    schedule(app.admin, ["greedy", "random"])
    assert health(app) == (200, False)
    let_pass(app, stalls.STALL_SECONDS)
    assert health(app) == (503, True)
    assert "eights_stalled 1.0" in app.anonymous.get("/metrics").text

    stalls.note_visit(app.ctx, "play")
    assert health(app) == (200, False)


def test_work_that_waits_behind_a_running_job_is_not_stalled(app):
    schedule(app.admin, ["greedy", "random"], games_per_match=10_000)
    let_pass(app, 3600)
    assert claim(app.ctx, Worker("w", 1, 1, None), "play")
    assert health(app) == (200, False)


def test_a_full_disk_that_any_process_meets_is_reported(app):
    with pytest.raises(DatabaseFull):
        app.sql("DO 'BEGIN RAISE disk_full; END'")
    found = monitoring.health(app.ctx)
    assert (found.status, found.disk_full) == ("degraded", True)
