"""A submission and a small tournament beside a player who asks for everything, and on half of the server."""

import os
import time
from itertools import count
from time import perf_counter

from benchmarks.arena import fresh_server, processes
from benchmarks.reporting import report_ratio
from eights_service.http.schemas.bots import MAX_MOVE_TIME_MS
from eights_service.store.jobs import LONG_SECONDS
from tests.support.clients import HttpClient
from tests.support.servers import Server
from tests.support.waiting import wait_until
from tests.support.work import RANDOM_BOT, admitted, finished, rows, schedule

GAMES = 1000
TOURNAMENTS = 5
ADMISSIONS = 30
_LONGEST_MOVE_MS = 600_000
_WAYS_TO_STALL = {"sleep": "time.sleep(59)", "spin": "while True: pass"}
_numbers = count()


def _staller(stall: str, when: str) -> str:
    return (
        f"import time\n\ndef play(view):\n    if {when}:\n        {stall}\n    return view.legal_moves[0]\n"
    )


def _ask_for_everything(hog: HttpClient, stall: str) -> None:
    # It passes admission, which never plays to this score.
    source = _staller(stall, "view.rules.target_score == 999")
    bots = [admitted(hog, f"staller-{next(_numbers)}", source=source) for _ in range(3)]
    for _ in range(TOURNAMENTS):
        schedule(hog, bots, rules={"target_score": 999}, move_time_ms=_LONGEST_MOVE_MS)
    for _ in range(ADMISSIONS):
        slow = {"source": _staller(stall, "True"), "move_time_ms": MAX_MOVE_TIME_MS}
        hog.post("/v1/bots", json={"name": f"staller-{next(_numbers)}", **slow}).raise_for_status()
    # By then it holds all that it can get.
    time.sleep(3 * LONG_SECONDS + 1)


def _seconds_for_another(server: Server) -> float:
    player, started = server.player(), perf_counter()
    mine = admitted(player, f"mine-{next(_numbers)}", source=RANDOM_BOT)
    finished(player, schedule(player, [mine, "greedy", "random"], games_per_match=GAMES))
    return perf_counter() - started


def _measure(server: Server, repeats: int) -> list[float]:
    _seconds_for_another(server)  # The slots start their fork servers.
    return [_seconds_for_another(server) for _ in range(repeats)]


def run(repeats: int) -> None:
    cores = sorted(os.sched_getaffinity(0))
    half = cores[: max(1, len(cores) // 2)]
    with fresh_server(EIGHTS_WORKERS=len(half)) as server:
        for process in processes(server):
            for thread in process.threads():
                os.sched_setaffinity(thread.id, half)
        alone = _measure(server, repeats)
    with fresh_server(EIGHTS_WORKERS=2 * len(half)) as server:
        for way, stall in _WAYS_TO_STALL.items():
            hog = server.player()
            _ask_for_everything(hog, stall)
            beside = _measure(server, repeats)
            report_ratio(f"Beside a player whose bots {way} / on half of the server", beside, alone, "s")
            server.admin.patch(f"/v1/users/{hog.name}", json={"disabled": True}).raise_for_status()
            wait_until(lambda: not rows(server, "SELECT FROM jobs WHERE lease IS NOT NULL"))
