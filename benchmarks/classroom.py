"""A class of 60 uploaded strategies, the same with ten times the games, and reading their standings."""

import threading
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from time import perf_counter

import psutil

from benchmarks.arena import Played, fresh_server, play, processes
from benchmarks.reporting import in_turns, report, report_ratio
from tests.support.servers import Server
from tests.support.work import RANDOM_BOT, admitted

STUDENTS = [f"student-{number}" for number in range(60)]
SIMPLE_BOT = (Path(__file__).parents[1] / "examples" / "simple.py").read_text()
MEGABYTE = 2**20
_KINDS = {
    "redis-server": "Redis",
    "postgres": "Postgres",
    "fork_server": "sandbox",
    "eights_workers": "worker",
}


class _MemoryWatch(threading.Thread):
    """Peaks of all the server's memory, and of the largest process of each kind without what it shares."""

    def __init__(self, server: Server) -> None:
        super().__init__(daemon=True)
        self._server = server
        self.done = threading.Event()
        self.peaks: Counter[str] = Counter()

    def run(self) -> None:
        while not self.done.wait(1):
            now: Counter[str] = Counter()
            for process in processes(self._server):
                with suppress(psutil.NoSuchProcess):
                    command = " ".join(process.cmdline())
                    kind = next((kind for word, kind in _KINDS.items() if word in command), "API")
                    now["all"] += process.memory_full_info().pss
                    now[kind] = max(now[kind], process.memory_info().rss - process.memory_info().shared)
            self.peaks |= now


def _play_watched(server: Server, games: int) -> Played:
    watch = _MemoryWatch(server)
    watch.start()
    played = play(server, STUDENTS, games_per_match=games)
    watch.done.set()
    watch.join()
    total = games * len(STUDENTS) * (len(STUDENTS) - 1) // 2
    report(f"A class of 60, {total:,} games", f"{played.wall_seconds:.1f} s")
    report("  peak MB", ", ".join(f"{kind} {size // MEGABYTE}" for kind, size in sorted(watch.peaks.items())))
    return played


def _requests_per_second(server: Server, path: str, requests: int = 1500) -> float:
    with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
        started = perf_counter()
        for _ in range(requests):
            connection.request("GET", path)
            answer = connection.getresponse()
            body = answer.read()
            if answer.status != 200:
                raise RuntimeError(f"{path} answered {answer.status}: {body!r}")
        return requests / (perf_counter() - started)


def run(repeats: int, games: int) -> None:
    with fresh_server() as server:
        for number, name in enumerate(STUDENTS):
            admitted(server.admin, name, source=SIMPLE_BOT if number % 2 else RANDOM_BOT)
        small, large = _play_watched(server, games), _play_watched(server, 10 * games)
        report("Ten times the games, wall time", f"{large.wall_seconds / small.wall_seconds:.2f}x")
        paths = ["/v1/bots/greedy", *(f"/v1/tournaments/{played.id}/standings" for played in (small, large))]
        one_row, few, many = in_turns(
            repeats, *(partial(_requests_per_second, server, path) for path in paths)
        )
    report_ratio("Standings of 60 / a route that reads one row", few, one_row, "requests per s")
    report_ratio("Standings after ten times the games / before", many, few, "requests per s")
