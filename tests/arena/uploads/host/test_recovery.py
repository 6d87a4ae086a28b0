"""What goes wrong with the host is never a bot's fault."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from eights.arena.match import ask
from eights.arena.uploads import Sandbox, SandboxUnavailable, UploadedBot
from eights.arena.uploads.host import launcher
from tests.support.servers import alive
from tests.support.strategies import (
    FIRST_MOVE,
    POSITION,
    TIGHT,
    Interrupted,
    answer_of,
    bundle_of,
    doing,
    faults_in,
    games_of,
)
from tests.support.waiting import wait_until

REMEMBERS = """
    import random
    seen = []
    def play(view):
        seen.append(random.randrange(99))
        return view.legal_moves[sum(seen) % len(view.legal_moves)]
"""


def at_checkpoint(number, action):
    calls = iter(range(1, 10**9))
    return lambda: action() if next(calls) == number else None


def only_child(sandbox):
    [child] = psutil.Process(sandbox.server_pid()).children()
    return child


@pytest.mark.parametrize("victim", ["fork server", "sandboxed process"])
def test_a_kill_from_outside_changes_no_game(upload, sandbox, victim):
    def kill():
        process = psutil.Process(sandbox.server_pid()) if victim == "fork server" else only_child(sandbox)
        process.kill()
        return wait_until(lambda: not alive([process]))

    disturbed = Interrupted(upload(REMEMBERS), kill)
    assert games_of(disturbed) == games_of(upload(REMEMBERS))
    assert disturbed.result


def test_a_fork_server_that_died_while_idle_is_started_again(upload, sandbox):
    dead = sandbox.server_pid()
    os.kill(dead, signal.SIGKILL)
    assert answer_of(upload(FIRST_MOVE)) == "KD"
    assert sandbox.server_pid() != dead


def test_a_process_that_the_host_does_not_run_gets_no_timeout(upload, sandbox):
    def starve():
        child = only_child(sandbox)
        child.suspend()
        threading.Timer(2, child.resume).start()
        return "suspended"

    starved = Interrupted(upload(FIRST_MOVE), starve)
    assert not faults_in(games_of(starved, clock=TIGHT))
    assert starved.result == "suspended"


def test_a_move_is_charged_its_own_cpu_time_on_a_crowded_core(upload, sandbox):
    core = {min(os.sched_getaffinity(0))}
    hogs = [
        subprocess.Popen([sys.executable, "-S", "-c", "while True: pass"], start_new_session=True)
        for _ in range(8)
    ]
    action = """
        by_the_wall = sys.modules["eights.arena.uploads.guest.meter"].wall_clock
        began, end = by_the_wall(), time.thread_time() + 0.05
        while time.thread_time() < end: pass
        print(by_the_wall() - began)
    """
    bot = upload(doing(action, "import sys, time"))
    try:
        for pid in (sandbox.server_pid(), *(hog.pid for hog in hogs)):
            os.sched_setaffinity(pid, core)
        assert ask(bot, [POSITION] * 3, TIGHT) == ["KD"] * 3
    finally:
        os.sched_setaffinity(sandbox.server_pid(), os.sched_getaffinity(0))
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert max(map(float, bot.log.split())) > 0.1, "the core was not crowded"


def test_a_worker_that_was_frozen_blames_no_bot_when_it_wakes(upload):
    bot = upload(doing("burnt()", "import eights, time\n@eights.once\ndef burnt(): time.sleep(0.3)"))
    freezes = []
    freeze = at_checkpoint(1, lambda: freezes.append(time.sleep(2)))
    assert ask(bot, [POSITION], TIGHT, checkpoint=freeze) == ["KD"]
    assert freezes


def test_abandoned_work_leaves_no_process(upload, sandbox):
    def abandon():
        raise InterruptedError

    sandbox.start()
    descriptors = psutil.Process().num_fds()
    with pytest.raises(InterruptedError):
        ask(upload("while True: pass"), [POSITION], TIGHT, checkpoint=at_checkpoint(2, abandon))
    assert psutil.Process(sandbox.server_pid()).children() == []
    assert psutil.Process().num_fds() <= descriptors


def test_no_process_outlives_its_worker(sandbox):
    worker = """
from eights.arena.uploads import Sandbox, UploadedBot
from tests.support.strategies import answer_of, bundle_of
answer_of(UploadedBot(Sandbox(), bundle_of("import queue; queue.Queue().get()")))
"""
    with subprocess.Popen(
        [sys.executable, "-c", worker], env={"PYTHONPATH": os.pathsep.join(sys.path)}
    ) as process:
        try:
            family = psutil.Process(process.pid)
            wait_until(lambda: any(_is_sealed(each) for each in family.children(recursive=True)))
            descendants = family.children(recursive=True)
        finally:
            process.kill()
    wait_until(lambda: not alive(descendants))


def _is_sealed(process):
    try:
        return process.rlimit(psutil.RLIMIT_NPROC) == (0, 0)
    except psutil.NoSuchProcess:
        return False


def test_threads_can_share_a_sandbox(upload):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: games_of(upload(REMEMBERS)), range(4)))
    assert results == [games_of(upload(REMEMBERS))] * 4


def test_a_host_without_libseccomp_is_told_what_to_install(sandbox, monkeypatch):
    without = (
        "import ctypes.util as util; find = util.find_library; "
        "util.find_library = lambda name: None if name == 'seccomp' else find(name); "
    )
    monkeypatch.setattr(launcher, "_START", without + launcher._START)
    with pytest.raises(SandboxUnavailable, match=r"libseccomp is missing\. Install it"):
        Sandbox().prove()


def test_uploads_never_run_where_there_is_no_sandbox(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(SandboxUnavailable, match=r"needs Linux.*docker compose"):
        Sandbox().prove()
    with pytest.raises(SandboxUnavailable):
        answer_of(UploadedBot(Sandbox(), bundle_of(FIRST_MOVE)))
