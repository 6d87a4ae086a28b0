"""Each crash once, at the default settings. `python -m tests.workers.soak` makes these and more at random."""

import signal
import time

import pytest

from tests.support import work
from tests.support.endpoints import StubEndpoint, first_moves
from tests.support.failures import RESUME_SECONDS, Saboteur, signal_all_of
from tests.support.servers import alive
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def saboteur(cluster):
    return Saboteur(cluster, work.thinking_bot(0.0002), games_per_match=20)


def caught_at_work(saboteur):
    saboteur.begin()
    if not saboteur.catch_the_victim_at_work():
        work.finished(saboteur.cluster.admin, saboteur.tournament)
        return False
    return True


@pytest.mark.parametrize("failure", Saboteur.FAILURES)
def test_a_failure_changes_no_game_and_blames_no_bot(saboteur, failure):
    wait_until(lambda: caught_at_work(saboteur))
    resume_by = time.monotonic() + RESUME_SECONDS

    held = saboteur.inflict(failure)

    wait_until(lambda: saboteur.has_resumed(held), resume_by - time.monotonic(), what="work to resume")
    assert work.outcome(saboteur.cluster, saboteur.tournament) == saboteur.undisturbed
    admin = saboteur.cluster.admin
    assert work.finished(admin, work.schedule(admin, ["greedy", "random"], games_per_match=2))


def test_a_reply_that_is_late_because_the_worker_stood_still_is_no_fault(saboteur):
    cluster = saboteur.cluster

    def freeze_the_caller(exchange):
        endpoint.behaviour = first_moves
        for worker in cluster.workers:
            signal_all_of(worker, signal.SIGSTOP)
        time.sleep(2.5)
        for worker in cluster.workers:
            signal_all_of(worker, signal.SIGCONT)
        endpoint.stopping.wait()

    with StubEndpoint() as endpoint:
        work.admitted(cluster.admin, "punctual", url=endpoint.url)
        endpoint.behaviour = freeze_the_caller
        terms = {"games_per_match": 2, "time_bank_ms": 2000}
        games, _ = work.outcome(cluster, work.schedule(cluster.admin, ["punctual", "greedy"], **terms))

    assert len(games) == 2


def test_a_killed_worker_leaves_no_process_behind(saboteur):
    wait_until(lambda: len(saboteur.other.descendants()) >= 3, what="its three processes")
    left = saboteur.other.descendants()

    saboteur.other.send(signal.SIGKILL)

    try:
        wait_until(lambda: not alive(left), what="the worker's processes to end")
    finally:
        saboteur.other.start()
