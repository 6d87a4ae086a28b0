"""The figures by which a worker keeps its budget are true."""

import psutil

from eights import Rules
from eights.arena.match import play_deals
from eights.arena.uploads import MEGABYTE, UploadedBot, process_memory, table_memory
from eights.engine.deals import Dealing
from tests.support.strategies import FIRST_MOVE, ROOMY, bundle_of, doing, faults_in

LOG_BYTES = 200 * MEGABYTE


def test_a_table_never_holds_more_than_it_is_said_to(sandbox, monkeypatch):
    server, spawn, held = psutil.Process(sandbox.server_pid()), sandbox.spawn, []

    def spawn_and_count(*args):
        spawned = spawn(*args)
        held.append(len(server.children()))
        return spawned

    limits = set()

    def note_limits():
        limits.update(child.rlimit(psutil.RLIMIT_AS)[1] for child in server.children())

    monkeypatch.setattr(sandbox, "spawn", spawn_and_count)
    sources = [FIRST_MOVE, FIRST_MOVE, doing("if view.turn == 3: os._exit(1)", "import os")]
    bots = [UploadedBot(sandbox, bundle_of(source), log_bytes=LOG_BYTES) for source in sources]
    games = play_deals(bots, Dealing("s", "abc"), range(2), Rules(), ROOMY, checkpoint=note_limits)
    assert len(faults_in(games)) == 6
    assert len(held) > 9
    assert max(held) * process_memory(LOG_BYTES) == table_memory(3, LOG_BYTES)
    [limit] = limits - {psutil.RLIM_INFINITY}  # A process that has just been forked is not yet sealed.
    assert 0.8 * process_memory(LOG_BYTES) < limit <= process_memory(LOG_BYTES)
