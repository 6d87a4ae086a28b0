"""A class of 60 uploaded strategies against as many games in long matches, and reading its standings."""

from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from math import comb
from time import perf_counter

from benchmarks.arena import Played, fresh_server, play, students
from benchmarks.memory import watching_memory
from benchmarks.reporting import in_turns, report, report_ratio
from tests.support.servers import Server

STUDENTS = 60
FEW = 4
"""How many of them play the long matches, two of each strategy."""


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
    total = games * comb(STUDENTS, 2)
    classes: list[Played] = []
    with fresh_server() as server:
        names = students(server, STUDENTS)

        def the_class() -> float:
            classes.append(play(server, names, games_per_match=games))
            return classes[-1].wall_seconds

        def long_matches() -> float:
            return play(server, names[:FEW], games_per_match=total // comb(FEW, 2) // 2 * 2).wall_seconds

        short, long = in_turns(repeats, the_class, long_matches)
        report_ratio(f"A class of {STUDENTS} / long matches, {total:,} games", short, long, "s")
        with watching_memory(server) as peaks:
            tenth = play(server, names, games_per_match=max(2, games // 20 * 2))
        report("  peak MB with a tenth of the games", str(peaks))
        paths = ["/v1/bots/greedy", *(f"/v1/tournaments/{each.id}/standings" for each in (tenth, classes[0]))]
        one_row, few, many = in_turns(
            repeats, *(partial(_requests_per_second, server, path) for path in paths)
        )
    report_ratio("Standings of 60 / a route that reads one row", many, one_row, "requests per s")
    report_ratio("Standings after ten times the games / before", many, few, "requests per s")
