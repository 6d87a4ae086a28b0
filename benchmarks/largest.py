"""Creating the largest tournament that the default limits allow."""

from math import comb
from statistics import median
from time import perf_counter

from benchmarks.arena import fresh_server, students
from benchmarks.reporting import report
from eights_service.config.limits import Limits
from tests.support.work import schedule


def run(repeats: int) -> None:
    limits = Limits()
    matches = comb(limits.max_entrants, 2)
    games = limits.max_games_per_tournament // matches // 2 * 2
    seconds = []
    with fresh_server() as server:
        entrants = students(server, limits.max_entrants)
        for _ in range(repeats):
            started = perf_counter()
            tournament = schedule(server.admin, entrants, games_per_match=games)
            seconds.append(perf_counter() - started)
            server.admin.post(f"/v1/tournaments/{tournament}/cancel").raise_for_status()
    name = f"Creating {len(entrants):,} entrants' tournament of {matches * games:,} games"
    report(name, f"{median(seconds):.2f} s (at most {max(seconds):.2f})")
