"""A game's cost and the server's memory at 600 entrants, against 60.

The larger would play for an hour, so stretches are measured: at the start, and with nine tenths of the
matches written in as finished.
"""

import time
from functools import partial
from math import comb
from statistics import median
from time import perf_counter
from typing import NamedTuple

from benchmarks.arena import cpu_seconds, fresh_server, processes, students
from benchmarks.memory import watching_memory
from benchmarks.reporting import report, report_ratio
from eights_service.store.database import connect
from tests.support.servers import Server
from tests.support.waiting import wait_until
from tests.support.work import games_done, rows, schedule

SIZES = (60, 600)
GAMES = 100
_STRETCH_SECONDS = 5
_FINISH_MOST = """
    WITH done AS (
        UPDATE matches SET status = 'finished', deals_cut = deals_total, deals_done = deals_total
        WHERE id IN (
            SELECT id FROM matches WHERE tournament_id = %(id)s AND status = 'scheduled'
            ORDER BY id LIMIT %(count)s FOR NO KEY UPDATE SKIP LOCKED
        )
        RETURNING id, entrant_ids, deals_total AS deals, 840 * (30 + id %% 40) AS shares
    ), by_entrant AS (
        INSERT INTO entrant_tallies
            (match_id, entrant_id, deals, shares, squares, points, rounds_played, rounds_won, faults)
        SELECT id, entrant_ids[place], deals, won, won * won / deals + 840 * 840, 9000, 600, 300, 0
        FROM done, LATERAL (VALUES (1, shares), (2, 1680 * deals - shares)) sides (place, won)
    )
    INSERT INTO pair_tallies (match_id, first_id, second_id, deals, shares, squares, point_difference)
    SELECT id, entrant_ids[1], entrant_ids[2], deals, shares, shares * shares / deals + 840 * 840, 0 FROM done
"""


def _microseconds_a_game(server: Server, tournament: str) -> float:
    def now() -> tuple[float, int]:
        return cpu_seconds(processes(server)), games_done(server, tournament)

    cpu, games = now()
    time.sleep(_STRETCH_SECONDS)
    later_cpu, later_games = now()
    return 1e6 * (later_cpu - cpu) / (later_games - games)


def _start(server: Server, names: list[str]) -> str:
    tournament = schedule(server.admin, names, games_per_match=GAMES)
    wait_until(lambda: games_done(server, tournament) > 2 * len(names) * GAMES, 600)
    return tournament


def _finish_most(server: Server, tournament: str, entrants: int) -> None:
    with connect(server.database_url) as conn:
        conn.execute(_FINISH_MOST, {"id": tournament, "count": comb(entrants, 2) * 9 // 10})


def _stop_and_rank(server: Server, tournament: str) -> float:
    """The seconds that its standings take to work out."""
    server.admin.post(f"/v1/tournaments/{tournament}/cancel").raise_for_status()
    wait_until(lambda: not rows(server, "SELECT FROM jobs WHERE lease IS NOT NULL"))
    started = perf_counter()
    server.admin.get(f"/v1/tournaments/{tournament}/standings").raise_for_status()
    return perf_counter() - started


class _Turn(NamedTuple):
    at_first: float
    later: float
    """CPU microseconds a game. Only the larger size has enough left for this after `_finish_most`."""
    peaks: str
    ranking_seconds: float


def _turn(server: Server, names: list[str]) -> _Turn:
    tournament = _start(server, names)
    later = at_first = _microseconds_a_game(server, tournament)
    with watching_memory(server) as peaks:
        time.sleep(_STRETCH_SECONDS)
    _finish_most(server, tournament, len(names))
    if len(names) == max(SIZES):
        later = _microseconds_a_game(server, tournament)
    return _Turn(at_first, later, str(peaks), _stop_and_rank(server, tournament))


def run(repeats: int) -> None:
    few, many = SIZES
    small, large = [], []
    with fresh_server() as server:
        names = students(server, many)
        for _ in range(repeats):
            small.append(_turn(server, names[:few]))
            large.append(_turn(server, names))
    # Later turns begin with the memory of earlier ones.
    report(f"Peak MB at {few} entrants", small[0].peaks)
    report(f"Peak MB at {many} entrants", large[0].peaks)
    compared = partial(report_ratio, below=[turn.at_first for turn in small], unit="CPU µs")
    compared(f"A game at {many} entrants / at {few}", [turn.at_first for turn in large])
    compared("  with nine tenths of the matches finished", [turn.later for turn in large])
    seconds = [f"{median(turn.ranking_seconds for turn in turns):.2f} s" for turns in (small, large)]
    report(f"Working out the standings, at {few} and {many}", ", ".join(seconds))
