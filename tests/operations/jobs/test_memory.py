from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from eights.arena.uploads import MEGABYTE, table_memory
from eights_service.operations.jobs import leases, memory
from eights_service.operations.jobs.committing import commit_piece
from eights_service.store.jobs import LONG_SECONDS
from tests.support.jobs import WORKER, names, play

MANY = {"games_per_match": 1200}
GIGABYTE = 1024 * MEGABYTE


@pytest.fixture
def settings(settings):
    """Room for four uploads."""
    return replace(settings, worker_memory_mb=table_memory(4) // MEGABYTE + 1)


def uploads(desk, count):
    return [desk.upload(f"{desk.user.name}-{number}") for number in range(count)]


def table_of(desk, seats):
    return desk.start(uploads(desk, seats), table_size=seats, **MANY)


def recalled(desk, claimed):
    """Gives back those that may not go on, as their slots would."""
    jobs = [each.job for each in claimed if not leases.renew(desk.ctx, [each.job])]
    for job in jobs:
        leases.give_back(desk.ctx, job)
    return jobs


def test_both_queues_keep_to_one_budget_and_each_worker_has_its_own(desk):
    [mine] = uploads(desk, 1)
    desk.start([mine, "greedy"], **MANY)
    desk.start([mine, desk.endpoint("remote", max_concurrency=64)], **MANY)

    with ThreadPoolExecutor(4) as slots:
        assert sum(map(len, slots.map(desk.claim_all, ["play", "http"] * 2))) == 4

    assert len(desk.claim_all(worker=replace(WORKER, name="another"))) == 4


def test_tables_without_uploads_are_played_while_memory_is_short(desk):
    table_of(desk, 4)
    desk.claim()
    desk.start([desk.upload("waits"), "greedy", "random"], games_per_match=2)

    assert [names(piece) for piece in desk.claim_all()] == [{"greedy", "random"}]


def test_a_job_bigger_than_the_budget_gets_its_turn_and_runs_alone(desk):
    desk.start([desk.upload("small"), "greedy"], **MANY)
    small = desk.claim()
    big = table_of(desk.player("big"), 6)
    assert desk.claim() is None

    commit_piece(desk.ctx, small, play(small))

    assert [each.job.tournament_id for each in desk.claim_all()] == [big]


def test_a_player_holds_half_of_the_budget(desk):
    hog = desk.player("hog")
    hog.start([hog.upload("sleeper"), "greedy"], **MANY)

    assert len(desk.claim_all()) == 2


def test_a_long_job_gives_way_to_an_owner_who_would_hold_less(desk):
    table_of(desk.player("hog"), 4)
    held = desk.claim_all()
    desk.player("other").upload("new", ready=False)
    assert (desk.claim(), recalled(desk, held)) == (None, [])

    desk.age_jobs(LONG_SECONDS)

    assert (desk.claim(), recalled(desk, held)) == (None, [held[0].job])
    assert [each.version.name for each in desk.claim_all()] == ["new"]


def test_owners_who_each_need_it_all_take_turns_that_grow(desk):
    first, second = (table_of(desk.player(name), 4) for name in ("first", "second"))
    used, turns = {}, []
    for _ in range(4):
        held = desk.claim(seconds_by_owner=used)
        used, seconds = {held.job.owner_id: 1.0}, 0
        while not recalled(desk, [held]):
            assert seconds < 10 * memory.TURN_SECONDS
            desk.age_jobs(memory.TURN_SECONDS)
            seconds += memory.TURN_SECONDS
            assert desk.claim() is None
        turns.append((held.job.tournament_id, seconds / memory.TURN_SECONDS))

    assert {tournament for tournament, _ in turns[:2]} == {first, second}
    assert [length for _, length in turns] == [1, 1, 2, 2]


def test_a_slow_entrant_keeps_its_oldest_job_and_leaves_room_for_the_others(desk):
    desk.start([desk.upload("slow"), "greedy"], **MANY)
    held = desk.claim_all()
    desk.age_jobs(LONG_SECONDS)
    assert (desk.claim(), recalled(desk, held)) == (None, [])

    quick = table_of(desk, 3)

    assert (desk.claim(), recalled(desk, held)) == (None, [each.job for each in held[1:]])
    desk.sql("UPDATE tournaments SET games_done = 1 WHERE id <> %s", quick)
    assert desk.claim().job.tournament_id == quick


def test_one_queue_leaves_a_gap_for_the_other(desk):
    [mine] = uploads(desk, 1)
    desk.start([mine, desk.endpoint("remote", max_concurrency=64)], **MANY)
    calling = desk.claim_all("http")
    desk.player("other").upload("new", ready=False)
    assert desk.claim() is None
    desk.sql("UPDATE reservations SET held_until = 'infinity'")

    commit_piece(desk.ctx, calling[0], play(calling[0]))

    assert desk.claim("http") is None
    assert desk.claim().version.name == "new"
    commit_piece(desk.ctx, calling[1], play(calling[1]))
    assert desk.claim("http")


@pytest.mark.parametrize(
    ("machine", "slots", "expected"),
    [(24 * GIGABYTE, 2, 12 * GIGABYTE), (16 * GIGABYTE, 4, 8 * GIGABYTE), (8 * GIGABYTE, 4, table_memory(9))],
)
def test_the_default_is_half_of_the_machine_but_keeps_no_slot_idle(
    settings, monkeypatch, machine, slots, expected
):
    monkeypatch.setattr(memory, "_machine_memory", lambda: machine)

    assert memory.budget(replace(settings, worker_memory_mb=0), slots) == expected
