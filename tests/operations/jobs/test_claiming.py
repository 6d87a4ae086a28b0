from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

from eights_service.operations.jobs.claiming import Check
from eights_service.operations.jobs.committing import commit_piece
from eights_service.operations.jobs.sharing import Idler, Straggler
from eights_service.operations.tournaments import scheduling
from tests.support.jobs import WORKER, names, play


def test_slots_that_claim_at_once_cut_every_deal_exactly_once(desk):
    desk.start(games_per_match=60)

    with ThreadPoolExecutor(4) as slots:
        claimed = [piece for batch in slots.map(lambda _: desk.claim_all(), range(4)) for piece in batch]

    assert sorted(deal for piece in claimed for deal in piece.job.deals) == list(range(30))


def test_pieces_are_cut_only_as_they_are_claimed_and_to_the_measured_pace(desk):
    desk.start(games_per_match=1_000_000)
    assert desk.sql("SELECT id FROM jobs") == []

    unmeasured = desk.claim()
    desk.set_pace(0.005)
    measured = desk.claim()

    assert (unmeasured.job.deals, measured.job.deals) == (range(1), range(1, 101))


def test_tournaments_share_the_slots_equally_whatever_their_size(desk):
    huge = desk.start(games_per_match=1_000_000)
    for _ in range(3):
        desk.claim()
    small = desk.start(games_per_match=100)

    order = [desk.claim().job.tournament_id for _ in range(7)]

    assert order[:3] == [small] * 3
    assert Counter(order[3:]) == {huge: 2, small: 2}


def test_a_single_slot_turns_to_a_new_tournament_next(desk):
    desk.start(games_per_match=1_000_000)
    first = desk.claim()
    commit_piece(desk.ctx, first, play(first))

    small = desk.start()

    assert desk.claim().job.tournament_id == small


def test_admissions_and_tournaments_do_not_starve_each_other(desk):
    desk.start(games_per_match=1000)
    for number in range(5):
        desk.upload(f"new-{number}", ready=False)

    assert [isinstance(desk.claim(), Check) for _ in range(4)] == [True, False, True, False]


def test_an_entrant_that_is_playing_gets_no_second_slot_while_others_wait(desk):
    desk.start([desk.upload(f"bot-{number}") for number in range(6)])

    assert len(set().union(*(names(desk.claim()) for _ in range(3)))) == 6


def test_a_slot_with_a_straggler_takes_only_quick_pieces_of_that_tournament(desk):
    tournament = desk.start([desk.upload("slow-a"), desk.upload("slow-b"), "greedy", "random"])
    desk.set_pace(0.001)
    desk.set_pace(5, "slow-%")
    [(slow_a,)] = desk.sql("SELECT e.id FROM entrants e JOIN bots b ON b.id = bot_id WHERE name = 'slow-a'")
    held = [
        Straggler(SimpleNamespace(tournament_id=tournament, owner_id=desk.admin.id), slow_a, desk.admin.id)
    ]

    assert names(desk.claim(stragglers=held)) == {"greedy", "random"}
    assert desk.claim(stragglers=held) is None
    assert desk.claim().slow


def test_a_worker_without_a_sandbox_leaves_uploads_to_others(desk):
    desk.start([desk.upload("mine"), "greedy", "random"], games_per_match=2)
    desk.upload("unchecked", ready=False)

    claimed = desk.claim_all(worker=replace(WORKER, sandbox_problem="This is not Linux."))

    assert [names(piece) for piece in claimed] == [{"greedy", "random"}]
    assert len(desk.claim_all()) == 3


def test_tables_with_an_endpoint_have_their_own_queue(desk):
    desk.start([desk.endpoint("remote"), "greedy", "random"], games_per_match=2)

    assert [names(piece) for piece in desk.claim_all("play")] == [{"greedy", "random"}]
    assert ["remote" in names(piece) for piece in desk.claim_all("http")] == [True, True]


def test_max_concurrency_holds_across_workers_tournaments_and_admission(desk):
    desk.endpoint("remote", max_concurrency=3)
    desk.start(["remote", "greedy"], games_per_match=1000)
    desk.start(["remote", "random"], games_per_match=1000)
    desk.endpoint("remote", ready=False)
    workers = [replace(WORKER, name=f"machine-{number}") for number in range(4)]

    with ThreadPoolExecutor(4) as slots:
        claimed = [
            each for batch in slots.map(lambda w: desk.claim_all("http", w), workers) for each in batch
        ]

    assert Counter(type(each).__name__ for each in claimed) == {"Check": 1, "Piece": 2}


def test_a_deleted_tournaments_piece_counts_against_its_endpoint_until_it_has_stopped(desk):
    desk.endpoint("remote", max_concurrency=1)
    doomed = desk.start(["remote", "greedy"])
    piece = desk.claim("http")
    scheduling.delete(desk.ctx, desk.admin, doomed)
    desk.start(["remote", "greedy"])
    assert desk.claim("http") is None

    assert not commit_piece(desk.ctx, piece, play(piece))

    assert desk.claim("http")


def test_neither_one_endpoint_nor_one_tournament_fills_a_workers_http_slots(desk):
    worker = replace(WORKER, http_slots=8)
    desk.start([desk.endpoint("wide", max_concurrency=64), "greedy"], games_per_match=1000)
    assert len(desk.claim_all("http", worker)) == 4

    desk.start([desk.endpoint(f"team-{number}") for number in range(8)], games_per_match=1000)
    assert len(desk.claim_all("http", replace(worker, name="another"))) == 6


def test_slow_tournaments_together_leave_http_slots_for_a_newcomer(desk):
    worker = replace(WORKER, http_slots=8)
    for name in ("slow", "slower"):
        desk.start([desk.endpoint(name, max_concurrency=64), "greedy"], games_per_match=1000)
    assert len(desk.claim_all("http", worker)) == 6

    desk.start([desk.endpoint("quick"), "greedy"], games_per_match=1000)

    assert [names(piece) for piece in desk.claim_all("http", worker)] == [{"quick", "greedy"}]


def test_an_endpoint_that_idles_gets_another_job_only_from_a_worker_that_has_all_its_jobs(desk):
    desk.start([desk.endpoint("remote", max_concurrency=2), "greedy"], games_per_match=1000)
    elsewhere = replace(WORKER, name="elsewhere")
    here, there = desk.claim("http"), desk.claim("http", elsewhere)
    [bot_id] = [entrant.bot_id for entrant in here.table if entrant.name == "remote"]
    idlers = [Idler(here.job.id, bot_id)]
    assert desk.claim("http", idlers=idlers) is None

    commit_piece(desk.ctx, there, play(there))

    assert [bool(desk.claim("http", idlers=idlers)) for _ in range(3)] == [True, True, False]
    assert desk.claim("http", elsewhere) is None


def test_a_match_that_is_held_for_long_does_not_hold_up_other_claims(desk):
    held = desk.start(games_per_match=1000)
    other = desk.start(games_per_match=1000)

    with desk.ctx.db.transaction() as conn:
        conn.execute("SELECT FROM matches WHERE tournament_id = %s FOR UPDATE", [held])
        assert [desk.claim().job.tournament_id for _ in range(2)] == [other, other]


def test_an_upload_that_was_once_a_url_is_not_paced_or_limited_as_an_endpoint(desk):
    desk.endpoint("changed", max_concurrency=1)
    desk.upload("changed")
    desk.endpoint("remote", max_concurrency=3)
    desk.start(["changed", "greedy"], games_per_match=2000)
    desk.start(["changed", "remote"], games_per_match=2000)

    alone = desk.claim("play")
    beside_an_endpoint = desk.claim_all("http")

    assert names(alone) == {"changed", "greedy"}
    assert alone.match.duplicate
    assert [entrant.batch_size for entrant in alone.table] == [None, None]
    assert alone.job.deals == range(1)
    assert len(beside_an_endpoint) == 3
