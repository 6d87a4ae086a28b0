"""A game's cost and the server's memory at 600 entrants, against 60.

The larger would play for an hour, so stretches are measured: at the start, and with nine tenths of the
matches written in as finished.
"""

import time
from functools import partial
from math import comb
from time import perf_counter

from benchmarks.arena import cpu_seconds, fresh_server, processes, students
from benchmarks.memory import watching_memory
from benchmarks.reporting import report, report_ratio
from eights_service.store.database import connect
from tests.support.servers import Server
from tests.support.waiting import wait_until
from tests.support.work import games_done, rows, schedule

SIZES = (60, 600)
GAMES = 100
_STRETCH_SECONDS = 3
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


def _start(server: Server, names: list[str], repeats: int) -> tuple[str, list[float]]:
    tournament = schedule(server.admin, names, games_per_match=GAMES)
    wait_until(lambda: games_done(server, tournament) > 2 * len(names) * GAMES, 600)
    costs = [_microseconds_a_game(server, tournament) for _ in range(repeats)]
    with watching_memory(server) as peaks:
        time.sleep(_STRETCH_SECONDS)
    report(f"Peak MB at {len(names)} entrants", str(peaks))
    return tournament, costs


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


def run(repeats: int) -> None:
    few, many = SIZES
    with fresh_server() as server:
        names = students(server, many)
        small, usual = _start(server, names[:few], repeats)
        _finish_most(server, small, few)
        small_ranking = _stop_and_rank(server, small)
        large, early = _start(server, names, repeats)
        _finish_most(server, large, many)
        late = [_microseconds_a_game(server, large) for _ in range(repeats)]
        large_ranking = _stop_and_rank(server, large)
    compared = partial(report_ratio, below=usual, unit="CPU µs")
    compared(f"A game at {many} entrants / at {few}", early)
    compared("  with nine tenths of the matches finished", late)
    report(f"Working out the standings, at {few} and {many}", f"{small_ranking:.2f} s, {large_ranking:.2f} s")
