"""Workers that are started apart, and share only Postgres and Redis."""

import json
import signal
import threading
import time

import pytest

from eights_service.store.database import connect
from tests.support import work
from tests.support.endpoints import StubEndpoint, first_moves
from tests.support.waiting import wait_until

OUTAGE_SECONDS = 30


@pytest.fixture(scope="module")
def machines(cluster):
    """Two workers with one play slot each."""
    started = [cluster.worker(), cluster.worker()]
    wait_until(lambda: cluster.health().get("workers") == 2)
    return started


@pytest.fixture(autouse=True)
def two_machines_again(cluster, machines):
    """Whichever workers the test before started or stopped, each begins with those two."""
    for worker in cluster.workers:
        if worker not in machines:
            worker.stop()
        elif not worker.running:
            worker.start()
    wait_until(lambda: cluster.health().get("workers") == 2)


@pytest.fixture(scope="module")
def uploads(cluster, machines):
    return [
        work.admitted(cluster.admin, "thinker", source=work.thinking_bot(0.0002)),
        work.admitted(cluster.admin, "guesser", source=work.RANDOM_BOT),
    ]


@pytest.fixture(scope="module", autouse=True)
def outage(cluster, machines):
    """A tournament whose endpoint goes down in mid-game for 30 s. The other tests run meanwhile."""
    went_down = []

    def serve(exchange):
        if not went_down and any(turn["turn"] == 3 for turn in exchange.request_seen.turns):
            went_down.append(time.monotonic())
        if went_down and time.monotonic() < went_down[0] + OUTAGE_SECONDS:
            exchange.reply({}, 503)
        else:
            first_moves(exchange)

    with StubEndpoint() as endpoint:
        name = work.admitted(cluster.admin, "redeployed", url=endpoint.url)
        endpoint.behaviour = serve
        tournament = work.schedule(cluster.admin, [name, "greedy"], games_per_match=20, move_time_ms=1000)
        wait_until(lambda: went_down)
        yield tournament


@pytest.fixture
def in_the_background(cluster):
    """Schedules tournaments that would go on for very long, and cancels them afterwards."""
    scheduled = []

    def schedule(entrants, **fields):
        scheduled.append(work.schedule(cluster.admin, entrants, **fields))
        return scheduled[-1]

    yield schedule
    for tournament in scheduled:
        assert cluster.admin.post(f"/v1/tournaments/{tournament}/cancel").ok


def holders(cluster, tournament):
    query = "SELECT DISTINCT worker FROM jobs WHERE tournament_id = %s AND lease IS NOT NULL"
    return work.rows(cluster, query, tournament)


def test_a_small_tournament_and_an_admission_do_not_wait_for_a_huge_one(cluster, uploads, in_the_background):
    huge = in_the_background([uploads[0], "greedy"], games_per_match=10_000_000)
    wait_until(lambda: len(holders(cluster, huge)) == 2, what="both workers to share one match")

    latecomer = work.admitted(cluster.admin, "latecomer", source=work.RANDOM_BOT)
    games, _ = work.outcome(cluster, work.schedule(cluster.admin, [latecomer, "greedy"], games_per_match=2))

    assert len(games) == 2
    so_far = work.games_done(cluster, huge)
    wait_until(lambda: work.games_done(cluster, huge) > so_far, what="the huge one to play on")
    wait_until(lambda: len(holders(cluster, huge)) == 2, what="it to have both workers back")


def test_an_entrant_just_inside_its_limit_holds_up_no_other_match(cluster, uploads, in_the_background):
    # Quick in admission. In this tournament one deal takes it many minutes.
    source = work.thinking_bot("(9.5 if view.rules.target_score == 101 else 0)")
    slow = work.admitted(cluster.admin, "ponderer", source=source)
    terms = {"rules": {"target_score": 101}, "move_time_ms": 10_000, "games_per_match": 20}
    tournament = in_the_background([slow, uploads[1], "greedy", "random"], **terms)

    wait_until(lambda: work.games_done(cluster, tournament) == 3 * 20, what="the three matches without it")
    work.outcome(cluster, work.schedule(cluster.admin, ["greedy", "random"]))

    assert holders(cluster, tournament)


def test_a_slow_endpoint_holds_up_nobody_and_gets_no_more_than_its_max_concurrency(cluster):
    let_go = threading.Event()
    lock = threading.Lock()
    open_now, most_open = [0], [0]

    def hold(exchange):
        with lock:
            open_now[0] += 1
            most_open[0] = max(most_open[0], open_now[0])
        let_go.wait()
        with lock:
            open_now[0] -= 1
        first_moves(exchange)

    with StubEndpoint() as slow, StubEndpoint() as quick:
        entrants = [
            work.admitted(cluster.admin, "slow", url=slow.url, max_concurrency=2),
            work.admitted(cluster.admin, "quick", url=quick.url),
            "greedy",
        ]
        slow.behaviour = hold
        tournament = work.schedule(cluster.admin, entrants, games_per_match=6, move_time_ms=60_000)
        try:
            wait_until(lambda: work.games_done(cluster, tournament) == 6, what="the match without it")
            assert cluster.admin.post("/v1/bots", json={"name": "slow", "url": slow.url}).ok
            work.outcome(cluster, work.schedule(cluster.admin, entrants[1:], games_per_match=2))
        finally:
            let_go.set()
        work.outcome(cluster, tournament)
        wait_until(lambda: cluster.admin.get("/v1/bots/slow").json()["status"] == "ready")

    assert most_open == [2]


def test_an_endpoint_with_one_place_plays_on_while_its_opponent_thinks(cluster):
    let_go, one_thread, overlaps = threading.Event(), threading.Lock(), []

    def ponder(exchange):
        let_go.wait()
        first_moves(exchange)

    def serve_one_at_a_time(exchange):
        overlaps.append(one_thread.locked())
        with one_thread:
            time.sleep(0.002)
        first_moves(exchange)

    with StubEndpoint() as slow, StubEndpoint(serve_one_at_a_time) as narrow:
        work.admitted(cluster.admin, "dreamer", url=slow.url, max_concurrency=3)
        work.admitted(cluster.admin, "narrow", url=narrow.url, max_concurrency=1)
        slow.behaviour = ponder
        slow.received.clear()
        held = work.schedule(cluster.admin, ["dreamer", "narrow"], games_per_match=6, move_time_ms=60_000)
        try:
            wait_until(lambda: len(slow.received) >= 2, what="a second job to seat the narrow one")
            work.outcome(cluster, work.schedule(cluster.admin, ["narrow", "greedy"], games_per_match=2))
            assert work.games_done(cluster, held) == 0
        finally:
            let_go.set()
        work.outcome(cluster, held)

    assert set(overlaps) == {False}


def test_work_that_keeps_failing_ends_as_failed_and_an_admin_can_retry_it(cluster, uploads):
    with connect(cluster.database_url) as conn:
        conn.execute("ALTER TABLE games ADD CONSTRAINT broken CHECK (cardinality(totals) <> 3) NOT VALID")
        tournament = work.schedule(cluster.admin, [*uploads, "greedy"], table_size=3, games_per_match=3)
        path = f"/v1/tournaments/{tournament}"
        wait_until(lambda: cluster.admin.get(path).json()["status"] == "failed")
        conn.execute("ALTER TABLE games DROP CONSTRAINT broken")
    assert "ended in an error 5 times (CheckViolation)" in cluster.admin.get(path).json()["reason"]

    assert cluster.admin.post(f"{path}/retry").status_code == 200

    games, _ = work.outcome(cluster, tournament)
    assert len(games) == 3


def test_an_endpoint_that_is_down_for_thirty_seconds_loses_no_game(cluster, outage):
    games, _ = work.outcome(cluster, outage)

    assert len(games) == 20


def test_the_same_seed_gives_the_same_games_on_one_slot_as_on_four(cluster, machines, uploads):
    def play():
        return work.schedule(cluster.admin, [*uploads, "greedy"], games_per_match=12, seed="anywhere")

    third = cluster.worker(EIGHTS_WORKERS=2)
    wait_until(lambda: cluster.health().get("workers") == 4)
    on_four = work.outcome(cluster, play())
    for worker in (third, machines[1]):
        worker.stop()
    assert cluster.health()["workers"] == 1

    assert work.outcome(cluster, play()) == on_four


def test_sigterm_gives_back_a_long_piece_with_nothing_held_against_it(cluster, machines, in_the_background):
    machines[1].stop()
    source = work.thinking_bot("(5 if view.rules.target_score == 101 else 0)")
    terms = {"rules": {"target_score": 101}, "move_time_ms": 10_000, "games_per_match": 2}
    long = in_the_background([work.admitted(cluster.admin, "plodder", source=source), "greedy"], **terms)
    wait_until(lambda: holders(cluster, long))

    machines[0].send(signal.SIGTERM)

    assert machines[0].wait(60)
    assert machines[0].exit_code == 0
    query = "SELECT lease, errors, crashes FROM jobs WHERE tournament_id = %s"
    assert work.rows(cluster, query, long) == [(None, 0, 0)]
    assert [json.loads(line)["message"] for line in machines[0].log.splitlines()][-1] == "worker stopped"
