import random
from concurrent.futures import ThreadPoolExecutor

from eights.arena.admission import Admission
from eights_service.operations.bots import catalog
from eights_service.operations.bots.endpoints import EndpointChange
from eights_service.operations.jobs import leases
from eights_service.operations.jobs.committing import commit_check, commit_piece
from eights_service.operations.jobs.sweeping import sweep
from eights_service.operations.tournaments import scheduling
from tests.support.jobs import NEVER_CALLED, games_of, play

READY = Admission(ready=True, rejection=None, warnings=("It reloads slowly.",))


def commit_all(desk, pieces):
    return [commit_piece(desk.ctx, piece, play(piece)) for piece in pieces]


def tallied_deals(desk):
    return desk.sql("SELECT DISTINCT deals FROM entrant_tallies")


def test_a_commit_made_twice_counts_once(desk):
    tournament = desk.start(games_per_match=4)
    piece = desk.claim()

    assert commit_all(desk, [piece, piece]) == [True, False]

    assert desk.tournament(tournament).games_done == len(desk.games(tournament)) == 2
    assert tallied_deals(desk) == [(1,)]


def test_a_worker_that_lost_its_lease_stores_nothing(desk):
    tournament = desk.start(games_per_match=2)
    lost = desk.claim()
    desk.let_time_pass()
    sweep(desk.ctx)
    again = desk.claim()

    assert not leases.renew(desk.ctx, [lost.job])
    assert commit_all(desk, [lost, again, lost]) == [False, True, False]
    assert desk.tournament(tournament).status == "finished"
    assert play(lost).games == play(again).games


def test_work_redone_with_an_endpoint_gets_new_cards(desk):
    desk.start([desk.endpoint("remote"), "greedy"], games_per_match=2)
    first = desk.claim("http")
    leases.give_back(desk.ctx, first.job)
    second = desk.claim("http")

    assert commit_all(desk, [second]) == [True]
    assert desk.sql("SELECT attempt FROM games") == [(1,), (1,)]
    assert {game.replay for game in games_of(first)}.isdisjoint(game.replay for game in games_of(second))


def test_many_commits_at_once_store_what_one_large_piece_does(desk):
    in_bits = desk.start(games_per_match=40)
    pieces = desk.claim_all()
    with ThreadPoolExecutor(8) as slots:
        assert all(slots.map(lambda piece: commit_piece(desk.ctx, piece, play(piece)), pieces))
    whole = desk.start(games_per_match=40)
    desk.set_pace(0.0001)

    assert (len(pieces), commit_all(desk, desk.claim_all())) == (20, [True])

    assert desk.games(in_bits) == desk.games(whole)
    assert len(desk.sql("SELECT DISTINCT deals, shares, squares, points FROM entrant_tallies")) == 2
    assert desk.sql("SELECT DISTINCT status, deals_done FROM matches") == [("finished", 20)]
    assert desk.sql("SELECT DISTINCT status, games_done FROM tournaments") == [("finished", 40)]


def test_a_duel_stops_at_the_same_game_whichever_piece_comes_in_first(desk):
    def duel(order):
        tournament = desk.start(format="duel", max_games=400, margin=0.1)
        desk.set_pace(0.025)
        pieces = desk.claim_all()
        order(pieces)
        commit_all(desk, pieces)
        sweep(desk.ctx)
        ended = desk.tournament(tournament)
        assert (ended.status, ended.games_total) == ("finished", ended.games_done)
        assert ended.games_done == len(desk.games(tournament)) < 400
        return desk.games(tournament)

    assert duel(lambda pieces: None) == duel(list.reverse) == duel(random.Random(1).shuffle)
    assert desk.sql("SELECT id FROM jobs") == []


def test_a_cancelled_tournament_keeps_what_is_done_and_takes_no_more(desk):
    tournament = desk.start()
    done, running = desk.claim(), desk.claim()
    commit_all(desk, [done])

    scheduling.cancel(desk.ctx, desk.admin, tournament)

    assert not leases.renew(desk.ctx, [running.job])
    assert commit_all(desk, [running]) == [False]
    assert desk.claim() is None
    assert len(desk.games(tournament)) == 2


def test_a_verdict_is_stored_once_with_its_log(desk):
    desk.upload("new", ready=False)
    check = desk.claim()
    assert desk.claim() is None

    assert [commit_check(desk.ctx, check, READY, "hello") for _ in range(2)] == [True, False]

    assert desk.sql("SELECT status, warnings FROM versions WHERE id = %s", check.job.version_id) == [
        ("ready", ["It reloads slowly."])
    ]
    assert desk.sql("SELECT text FROM logs") == [("hello",)]


def test_an_endpoint_that_moved_during_its_admission_is_checked_again(desk):
    desk.endpoint("remote", ready=False)
    check = desk.claim("http")
    catalog.change_endpoint(desk.ctx, desk.admin, "remote", EndpointChange(url=f"{NEVER_CALLED}moved"))

    assert not commit_check(desk.ctx, check, Admission(ready=False, rejection="404", warnings=()), "")

    assert desk.claim("http").version.url.endswith("/moved")


def test_cancelling_rewrites_no_match(desk):
    tournament = desk.start(["greedy", "random", "counter"])
    row_versions = "SELECT xmin::text FROM matches ORDER BY id"
    before = desk.sql(row_versions)

    scheduling.cancel(desk.ctx, desk.admin, tournament)

    assert desk.sql(row_versions) == before
    assert desk.claim() is None
