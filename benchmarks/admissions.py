"""Admitting 60 uploads that are sent together, against the first release."""

from functools import partial
from itertools import count
from time import perf_counter

from benchmarks.arena import fresh_server, students
from benchmarks.baseline import COMMIT, baseline
from benchmarks.reporting import in_turns, report_ratio
from tests.support.servers import Server

UPLOADS = 60
_batches = count()


def _seconds(server: Server) -> float:
    started = perf_counter()
    students(server, UPLOADS, f"batch{next(_batches)}")
    return perf_counter() - started


def run(repeats: int) -> None:
    with fresh_server() as ours, fresh_server(baseline()) as theirs:
        for server in (ours, theirs):
            students(server, 4, "warming")
        now, then = in_turns(repeats, partial(_seconds, ours), partial(_seconds, theirs))
    report_ratio(f"Admitting {UPLOADS} uploads / release {COMMIT}", now, then, "s")
