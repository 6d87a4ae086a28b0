"""The failures that a running tournament must come through, for the crash tests and the soak."""

import json
import signal
import time
from contextlib import suppress

import psutil

from eights_service.config.settings import Settings
from eights_service.operations.context import Context
from tests.support import work
from tests.support.servers import alive
from tests.support.waiting import wait_until

RESUME_SECONDS = 30

_LOOK_AGAIN_SECONDS = 0.05
_ENDS_OF_A_PIECE = ("piece stored", "job given back", "job lost its sandbox")


class Saboteur:
    """Has a Cluster play one seeded tournament again and again on two workers, and breaks things."""

    FAILURES = (
        "kill_a_play_process",
        "kill_a_whole_worker",
        "kill_the_fork_server",
        "kill_the_api",
        "restart_redis_empty",
        "restart_postgres",
        "freeze_a_worker",
        "deliver_tasks_twice",
    )

    JOBS_TO_CATCH = "true"
    """SQL about the job `j`."""

    def __init__(self, cluster, slow_bot, guessers=1, **terms):
        """`slow_bot` is the source of an upload that keeps a piece in hand for long enough to be caught."""
        self.cluster = cluster
        self.victim = cluster.worker(EIGHTS_LOG_LEVEL="debug")
        self.other = cluster.worker()
        self.tournament = None
        self._caught_with, self._logged_before = set(), 0
        self._terms = terms | {"seed": "come what may"}
        self._entrants = [
            work.admitted(cluster.admin, "thinker", source=slow_bot),
            *(work.admitted(cluster.admin, f"guesser-{n}", source=work.RANDOM_BOT) for n in range(guessers)),
            "greedy",
            "random",
        ]
        self.undisturbed = work.outcome(cluster, self.begin())

    def begin(self):
        self._logged_before = self.victim.log_file.stat().st_size
        self.tournament = work.schedule(self.cluster.admin, self._entrants, **self._terms)
        return self.tournament

    def catch_the_victim_at_work(self):
        """Stop all its processes while it holds a piece with an upload. False if play is over."""
        give_up_at = time.monotonic() + 4 * RESUME_SECONDS
        while self._is_running(self.tournament):
            assert time.monotonic() < give_up_at, "The tournament runs, and the victim takes no piece of it"
            if self._victims_pieces():
                self._signal_the_victim(signal.SIGSTOP)
                self._caught_with = self._victims_pieces()
                if self._caught_with and self._fork_server():
                    return True
                self._signal_the_victim(signal.SIGCONT)
            time.sleep(_LOOK_AGAIN_SECONDS)
        return False

    def inflict(self, failure):
        """The victim must have been caught. Returns the lease of each job that was in hand."""
        held = self._leases()
        getattr(self, f"_{failure}")()
        return held

    def has_resumed(self, held):
        """Whether each of those jobs has been stored, or taken up again."""
        return not any(job in held and lease in (None, held[job]) for job, lease in self._leases().items())

    def _leases(self):
        return dict(work.rows(self.cluster, "SELECT id, lease FROM jobs"))

    def _kill_a_play_process(self):
        play_process = self._fork_server().parent()
        orphans = play_process.children(recursive=True)
        play_process.kill()
        self._signal_the_victim(signal.SIGCONT)
        _see_them_end(orphans)

    def _kill_a_whole_worker(self):
        orphans = self.victim.descendants()
        self.victim.kill()
        _see_them_end(orphans)
        self.victim.start()

    def _kill_the_fork_server(self):
        fork_server = self._fork_server()
        orphans = fork_server.children()
        fork_server.kill()
        self._signal_the_victim(signal.SIGCONT)
        _see_them_end(orphans)

    def _kill_the_api(self):
        self.cluster.api.kill()
        self._signal_the_victim(signal.SIGCONT)
        self.cluster.start_api()

    def _restart_redis_empty(self):
        self.cluster.redis.kill()
        self._signal_the_victim(signal.SIGCONT)
        self.cluster.redis.start()

    def _restart_postgres(self):
        self.cluster.postgres.stop()
        self._signal_the_victim(signal.SIGCONT)
        self.cluster.postgres.start()

    def _freeze_a_worker(self):
        wait_until(lambda: not self._victims_pieces(), RESUME_SECONDS, what="the frozen worker's lease to go")
        self._signal_the_victim(signal.SIGCONT)
        wait_until(
            lambda: self._caught_with <= self._pieces_it_has_ended(), what="it to be done with its piece"
        )

    def _pieces_it_has_ended(self):
        """One that it was frozen with is given back, or stored if its commit had gone out already."""
        with self.victim.log_file.open() as log:
            log.seek(self._logged_before)
            lines = [json.loads(line) for line in log if line.startswith("{") and line.endswith("\n")]
        ends = [line for line in lines if line["message"] in _ENDS_OF_A_PIECE and "match" in line]
        return {(int(line["match"]), line["first_deal"]) for line in ends}

    def _deliver_tasks_twice(self):
        ctx = Context(Settings(redis_url=self.cluster.redis_url))
        ctx.wake("nobody")
        message = ctx.redis.rpop("nobody")
        for queue in ("play", "http"):
            ctx.redis.lpush(queue, *[message] * 10)
        self._signal_the_victim(signal.SIGCONT)

    def _is_running(self, tournament):
        query = "SELECT FROM tournaments WHERE id = %s AND status IN ('scheduled', 'running')"
        return bool(work.rows(self.cluster, query, tournament))

    def _victims_pieces(self):
        """Those of the tournament that have an upload in them."""
        query = f"""
            SELECT j.match_id, j.first_deal
            FROM jobs j JOIN entrants e ON e.id = ANY(j.entrant_ids) JOIN bots b ON b.id = e.bot_id
            WHERE j.tournament_id = %s AND j.worker LIKE %s AND b.kind = 'uploaded' AND {self.JOBS_TO_CATCH}
        """
        return set(work.rows(self.cluster, query, self.tournament, f"%-{self.victim.pid}-%"))

    def _fork_server(self):
        """The sandboxes that it forks have the same command line."""
        for process in self.victim.descendants():
            with suppress(psutil.NoSuchProcess):
                if _is_forked_for_uploads(process) and not _is_forked_for_uploads(process.parent()):
                    return process
        return None

    def _signal_the_victim(self, number):
        signal_all_of(self.victim, number)


def signal_all_of(worker, number):
    worker.send(number)
    _signal(worker.descendants(), number)


def _see_them_end(orphans):
    """They were stopped with their worker, and can't notice that it has gone until they run again."""
    _signal(orphans, signal.SIGCONT)
    wait_until(lambda: not alive(orphans), RESUME_SECONDS, what="orphaned processes to end")


def _signal(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def _is_forked_for_uploads(process):
    return "eights.arena.uploads.guest.fork_server" in " ".join(process.cmdline())
