import logging
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from eights_workers.leases import StopOrder
from eights_workers.slots import Slots
from tests.support.jobs import WORKER, Desk


@pytest.fixture
def settings(settings):
    return replace(settings, lease_seconds=600, worker_memory_mb=2**20)


def test_an_error_that_escapes_a_background_job_is_logged(ctx, monkeypatch, caplog):
    def fail(*_):
        stop.give()
        raise RuntimeError("nobody expected this")

    Desk(ctx).start()
    stop = StopOrder()
    monkeypatch.setattr(Slots, "_do", fail)

    with caplog.at_level(logging.ERROR), closing(Slots(ctx, WORKER, "play", stop)) as slots:
        slots.drain()

    assert [str(record.exc_info[1]) for record in caplog.records] == ["nobody expected this"]


def test_a_slot_whose_every_job_of_one_player_sleeps_still_serves_another(ctx, monkeypatch, wait_until):
    desk, stop, wake_up = Desk(ctx), StopOrder(), threading.Event()
    hog, other = desk.player("hog"), desk.player("other")
    for number in range(5):
        hog.start([hog.upload(f"sleeper-{number}"), "greedy"], move_time_ms=600_000)
        hog.upload(f"new-{number}", ready=False)
    asleep = []

    def do(_, run):
        if run.claimed.job.owner_id == hog.user.id:
            asleep.append(run)
            wake_up.wait()
        else:
            run()

    monkeypatch.setattr(Slots, "_do", do)
    monkeypatch.setattr("eights_workers.slots.LONG_SECONDS", 0.01)
    with closing(Slots(ctx, WORKER, "play", stop)) as slots:
        threading.Thread(target=slots.drain, daemon=True).start()
        try:
            wait_until(lambda: len(asleep) >= 3)
            cup = other.start(games_per_match=4)
            wait_until(lambda: desk.tournament(cup).status == "finished")
        finally:
            stop.give()
            wake_up.set()

    assert len(asleep) == 3
