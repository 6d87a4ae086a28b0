"""A turn of an HTTP bot on loopback, against kaggle-environments with HTTP agents. Both ends are counted."""

import subprocess
import sys
from collections.abc import Callable

from benchmarks.arena import fresh_server, play
from benchmarks.peers import kaggle_run
from benchmarks.reporting import in_turns, report_ratio
from tests.support.clients import HttpClient
from tests.support.work import admitted


def _microseconds_per_turn(url: str, work: Callable[[], float]) -> float:
    """`work` returns the caller's CPU seconds."""
    turns_before, cpu_before = HttpClient(url).get("/").json()
    caller = work()
    turns, cpu = HttpClient(url).get("/").json()
    return (caller + cpu - cpu_before) / (turns - turns_before) * 1e6


def run(repeats: int) -> None:
    command = [sys.executable, "-m", "benchmarks.endpoint"]
    with fresh_server() as server, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as endpoint:
        try:
            url = f"http://127.0.0.1:{int(endpoint.stdout.readline())}"
            admitted(server.admin, "endpoint", url=url, batch_size=64)
            ours, theirs = in_turns(
                repeats,
                lambda: _microseconds_per_turn(
                    url, lambda: play(server, ["endpoint", "random"], games_per_match=3000).cpu_seconds
                ),
                lambda: _microseconds_per_turn(url, lambda: kaggle_run(episodes=10, url=url)[0]),
            )
        finally:
            endpoint.kill()
    report_ratio("kaggle-environments / service, cost of an HTTP turn", theirs, ours, "CPU µs")
