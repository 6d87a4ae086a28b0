"""A turn of an HTTP bot on loopback, against kaggle-environments with HTTP agents."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial

from benchmarks.arena import fresh_server, play
from benchmarks.peers import kaggle_run
from benchmarks.reporting import in_turns, report_ratio
from tests.support.clients import HttpClient
from tests.support.servers import Server
from tests.support.work import admitted


class _Caller:
    """Its CPU microseconds for a turn, and the endpoint's. `work` returns the caller's CPU seconds."""

    def __init__(self, url: str, work: Callable[[], float]) -> None:
        self._endpoint = HttpClient(url)
        self._work = work
        self.own_end: list[float] = []

    def both_ends(self) -> float:
        turns_before, cpu_before = self._endpoint.get("/").json()
        own = self._work()
        turns, cpu = self._endpoint.get("/").json()
        per_turn = 1e6 / (turns - turns_before)
        self.own_end.append(own * per_turn)
        return (own + cpu - cpu_before) * per_turn


def _play(server: Server, bot: str) -> float:
    return play(server, [bot, "random"], games_per_match=3000).cpu_seconds


def run(repeats: int) -> None:
    command = [sys.executable, "-m", "benchmarks.endpoint"]
    with fresh_server() as server, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as endpoint:
        try:
            url = f"http://127.0.0.1:{int(endpoint.stdout.readline())}"
            admitted(server.admin, "endpoint", url=url, batch_size=64)
            admitted(server.admin, "lean", url=f"{url}/lean", batch_size=64)
            service, lean = (_Caller(url, partial(_play, server, bot)) for bot in ("endpoint", "lean"))
            kaggle = _Caller(url, lambda: kaggle_run(episodes=20, url=url)[0])
            ours, leaner, theirs = in_turns(repeats, service.both_ends, lean.both_ends, kaggle.both_ends)
        finally:
            endpoint.kill()
    report_ratio("kaggle-environments / service, cost of an HTTP turn", theirs, ours, "CPU µs")
    report_ratio("  without the endpoint's own work", kaggle.own_end, service.own_end, "CPU µs")
    endpoint_alone = [both - own for both, own in zip(ours, service.own_end, strict=True)]
    report_ratio("  the most it could be, if our end cost nothing", theirs, endpoint_alone, "CPU µs")
    report_ratio("  at both ends, for a bot that gives turn_fields", theirs, leaner, "CPU µs")
