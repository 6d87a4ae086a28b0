import logging
import threading
import time
from contextlib import closing
from dataclasses import replace

import pytest

from eights.arena.uploads import Sandbox
from eights_service.operations.jobs import committing, pacing
from eights_service.operations.tournaments import scheduling
from eights_workers.leases import StopOrder
from eights_workers.slots import Slots
from tests.support.jobs import WORKER, Desk
from tests.support.strategies import FIRST_MOVE, doing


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


def drained(ctx, desk, entrants, **terms):
    """Has one slot play a whole tournament."""
    cup = desk.start(entrants, rules={"target_score": 1}, **terms)
    with closing(Slots(ctx, WORKER, "play", StopOrder())) as slots:
        slots.drain()
        assert len(slots._bots.idle) == 0
    assert desk.tournament(cup).status == "finished"
    return cup


def test_an_upload_whose_memory_holds_too_few_games_for_the_widest_play_forfeits_none(ctx, monkeypatch):
    widths = []
    monkeypatch.setattr(pacing, "lanes_for", lambda table, deals: widths.append(deals) or (64, 256))
    monkeypatch.setattr(pacing, "deals_for", lambda *_, **__: 256)
    desk = Desk(ctx)
    hungry = desk.upload("hungry", source="import numpy\nheld = numpy.empty(3 * 2**20, 'b')\n" + FIRST_MOVE)
    drained(ctx, desk, [hungry, "greedy"], games_per_match=512)
    assert widths == [256]
    assert desk.sql("SELECT count(*), count(faults) FROM games") == [(512, 0)]


def test_a_round_robin_of_uploads_starts_two_processes_for_each(ctx, monkeypatch):
    spawn, spawned = Sandbox.spawn, []
    monkeypatch.setattr(Sandbox, "spawn", lambda *arguments: spawned.append(1) or spawn(*arguments))
    monkeypatch.setattr("eights_workers.slots.LONG_SECONDS", 600)
    desk = Desk(ctx)
    drained(ctx, desk, [desk.upload(f"student-{number}") for number in range(5)], games_per_match=2)
    assert len(spawned) == 2 * 5


def test_a_slot_plays_a_class_in_blocks_to_the_same_games_logs_and_counts_of_moves(ctx, monkeypatch):
    monkeypatch.setattr("eights_workers.slots.LONG_SECONDS", 600)
    desk, results, sizes = Desk(ctx), [], []
    students = [desk.upload(f"student-{number}") for number in range(4)]
    students.append(desk.upload("talker", source=doing("if view.turn == 1: print(view.game)")))
    monkeypatch.setattr(Slots, "_begin", noting(Slots._begin, sizes))
    for light_seconds in (0, 60):
        monkeypatch.setattr(pacing, "LIGHT_SECONDS", light_seconds)
        monkeypatch.setattr(pacing, "seconds_for_block", lambda *_, **__: 600)
        cup = drained(ctx, desk, [*students, "greedy", "counter"], games_per_match=8)
        moves = "SELECT moves FROM thinking JOIN entrants e ON e.id = entrant_id WHERE tournament_id = %s"
        printed = desk.sql("SELECT text FROM logs WHERE tournament_id = %s", cup)
        words = sorted(word for (text,) in printed for word in text.split())
        results.append((desk.games(cup), desk.sql(f"{moves} ORDER BY e.id", cup), words))
    assert results[0] == results[1]
    assert all(results[0])
    assert max(sizes) > 10


def noting(begin, sizes):
    return lambda slots, claimed: sizes.append(len(claimed.block)) or begin(slots, claimed)


def test_a_bot_that_turns_slow_in_a_block_holds_up_only_its_own_matches(ctx, monkeypatch, wait_until):
    monkeypatch.setattr("eights_workers.slots.LONG_SECONDS", 2)
    desk, stop = Desk(ctx), StopOrder()
    sleeper = desk.player("pat").upload("sleeper", source=doing("time.sleep(500)", "import time"))
    others = [desk.upload(f"student-{number}") for number in range(3)]
    cup = desk.start([*others, sleeper], games_per_match=4, move_time_ms=600_000, rules={"target_score": 1})
    desk.set_pace(0.0001)
    with closing(Slots(ctx, WORKER, "play", stop)) as slots:
        draining = threading.Thread(target=slots.drain)
        draining.start()
        try:
            wait_until(lambda: desk.tournament(cup).games_done == 3 * 4)
            held = desk.sql("SELECT count(*), count(DISTINCT block), max(attempt) FROM jobs")
        finally:
            scheduling.cancel(ctx, desk.admin, cup)
            draining.join()
    assert held == [(3, 1, 0)]


def outcomes_of_a_block(ctx, monkeypatch, desk, entrants):
    """By its entrants' names, how each attempt at a match ended. The block soon goes to the background."""
    monkeypatch.setattr("eights_workers.slots.LONG_SECONDS", 0.05)
    desk.start(entrants, games_per_match=80, rules={"target_score": 1}, move_time_ms=60_000)
    desk.set_pace(0.00001)
    with closing(Slots(ctx, WORKER, "play", StopOrder())) as slots:
        slots.drain()
    query = """
        SELECT string_agg(DISTINCT b.name, ' ' ORDER BY b.name), array_agg(DISTINCT outcome ORDER BY outcome)
        FROM attempts a JOIN matches m ON m.id = a.match_id JOIN entrants e ON e.id = ANY(m.entrant_ids)
        JOIN bots b ON b.id = e.bot_id GROUP BY m.id
    """
    return dict(desk.sql(query))


def test_a_bot_that_stalls_and_then_runs_out_of_memory_has_none_of_its_matches_played_again(ctx, monkeypatch):
    counting = "import sys, time\nvars(sys).setdefault('games', set())"
    stalling = """
        sys.games.add(view.game)
        if len(sys.games) > 64:
            time.sleep(3)
            raise MemoryError
    """
    desk = Desk(ctx)
    entrants = [desk.upload("a", source=doing(stalling, counting)), desk.upload("b"), "greedy"]
    outcomes = outcomes_of_a_block(ctx, monkeypatch, desk, entrants)
    assert outcomes == {"a b": ["stored"], "a greedy": ["stored"], "b greedy": ["given_back", "stored"]}


def test_a_block_whose_commit_has_to_wait_gives_nothing_back(ctx, monkeypatch):
    commit = committing.commit_piece
    monkeypatch.setattr(committing, "commit_piece", lambda *arguments: time.sleep(1.2) or commit(*arguments))
    desk = Desk(ctx)
    outcomes = outcomes_of_a_block(ctx, monkeypatch, desk, [desk.upload("a"), "greedy", "random"])
    assert list(outcomes.values()) == [["stored"]] * 3
