"""A thread keeps to one core with its quick processes, and leaves no trace of that."""

import os
import signal

import psutil
import pytest

from eights.arena.uploads import Sandbox, UploadedBot
from eights.arena.uploads.host import cores
from tests.support.strategies import FIRST_MOVE, Interrupted, bundle_of, doing, faults_in, games_of

ALLOWED = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()
pytestmark = pytest.mark.skipif(len(ALLOWED) < 2, reason="it takes Linux and two cores")


class Looking(Interrupted):
    """Notes where its thread and its process may run, after each batch."""

    def __init__(self, sandbox, source, action=lambda: None):
        super().__init__(UploadedBot(sandbox, bundle_of(source)), action)
        self._sandbox, self.seen = sandbox, []

    def choose(self, chairs):
        super().choose(chairs)
        for child in psutil.Process(self._sandbox.server_pid()).children():
            self.seen.append((os.sched_getaffinity(0), os.sched_getaffinity(child.pid)))


@pytest.fixture
def sharing():
    with Sandbox(shares_cores=True) as sandbox:
        yield sandbox


def test_a_quick_process_shares_its_threads_core_until_they_are_done(sharing):
    games_of(bot := Looking(sharing, FIRST_MOVE))
    held = [(ours, theirs) for ours, theirs in bot.seen if ours != ALLOWED]
    assert held and all(ours == theirs and len(ours) == 1 for ours, theirs in held)
    assert os.sched_getaffinity(0) == ALLOWED


def test_a_process_that_turns_slow_may_run_anywhere(sharing):
    source = doing("if view.turn > 8: time.sleep(0.02)", "import time")
    games_of(bot := Looking(sharing, source), deals=range(1), rotations=range(1))
    assert any(theirs != ALLOWED for _, theirs in bot.seen)
    assert bot.seen[-1] == (ALLOWED, ALLOWED)


def test_nothing_is_confined_unless_it_is_asked_for():
    with Sandbox() as sandbox:
        games_of(bot := Looking(sandbox, FIRST_MOVE), deals=range(1))
    assert bot.seen == [(ALLOWED, ALLOWED)] * len(bot.seen) != []


def test_a_fork_server_that_is_started_again_may_run_anywhere(sharing):
    bot = Interrupted(
        UploadedBot(sharing, bundle_of(FIRST_MOVE)), lambda: os.kill(sharing.server_pid(), signal.SIGKILL)
    )
    first = sharing.server_pid()
    assert not faults_in(games_of(bot))
    assert sharing.server_pid() != first
    assert os.sched_getaffinity(sharing.server_pid()) == ALLOWED


def test_a_core_is_let_go_from_time_to_time():
    core, seen = cores.Core(), []
    for now in (0.0, 0.001, 10.0, 10.001):
        core.stay(now)
        seen.append(len(os.sched_getaffinity(0)))
    core.leave()
    assert seen == [1, 1, len(ALLOWED), 1]


def test_games_go_on_where_affinity_may_not_be_set(sharing, monkeypatch):
    def refuse(pid, mask):
        refused.append(pid)
        raise PermissionError

    refused = []
    monkeypatch.setattr(os, "sched_setaffinity", refuse)
    assert not faults_in(games_of(UploadedBot(sharing, bundle_of(FIRST_MOVE))))
    assert refused
