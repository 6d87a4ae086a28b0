"""A real server to measure, and what its processes use."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import psutil

from eights_service.store.database import connect
from tests.support.releases import Release
from tests.support.servers import Server, serving
from tests.support.waiting import wait_until
from tests.support.work import RANDOM_BOT, finished, rows, schedule

SIMPLE_BOT = (Path(__file__).parents[1] / "examples" / "simple.py").read_text()


@contextmanager
def fresh_server(release: Release | None = None, **settings: object) -> Iterator[Server]:
    """`eights-server up` with its own Postgres and Redis, and a rate limit that is counted but never met."""
    lifted = {"EIGHTS_MAX_ADDRESS_REQUESTS_PER_MINUTE": 10**9}
    other = {"command": (release.eights_server, "up", "--no-demo")} if release else {}
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Server(Path(folder), lifted | settings, **other)) as server,
    ):
        yield server


def students(server: Server, count: int, prefix: str = "student") -> list[str]:
    """Submits uploads all at once, half of them random and half examples/simple.py, and waits for them."""
    names = [f"{prefix}-{number}" for number in range(count)]
    for number, name in enumerate(names):
        source = SIMPLE_BOT if number % 2 else RANDOM_BOT
        server.admin.post("/v1/bots", json={"name": name, "source": source}).raise_for_status()
    with connect(server.database_url) as conn:
        checking = "SELECT FROM versions WHERE status = 'checking' LIMIT 1"
        wait_until(lambda: not conn.execute(checking).rowcount, 3600, what="the verdicts")
    if rejected := rows(server, "SELECT rejection FROM versions WHERE status = 'rejected'"):
        raise RuntimeError(f"a bot of the benchmark was rejected: {rejected[0]}")
    return names


def processes(server: Server) -> list[psutil.Process]:
    return [psutil.Process(server.pid), *server.descendants()]


def cpu_seconds(of: list[psutil.Process]) -> float:
    """Of these processes and of every child that they have outlived, such as each sandbox."""
    total = 0.0
    for process in of:
        with suppress(psutil.NoSuchProcess):
            used = process.cpu_times()
            total += used.user + used.system + used.children_user + used.children_system
    return total


@dataclass(frozen=True)
class Played:
    id: str
    wall_seconds: float
    cpu_seconds: float
    """Of the client, the API, Postgres, Redis, the workers and the sandboxes."""
    rounds: int


def play(server: Server, entrants: list[str], **fields: Any) -> Played:
    """From the request that schedules a two-seat tournament to the answer with its final standings."""
    cpu_before, started = cpu_seconds(processes(server)) + process_time(), perf_counter()
    tournament = schedule(server.admin, entrants, **fields)
    path = f"/v1/tournaments/{tournament}?wait=60"
    while server.admin.get(path).json()["status"] in ("scheduled", "running"):
        pass
    standings = finished(server.admin, tournament)
    wall, cpu = perf_counter() - started, cpu_seconds(processes(server)) + process_time() - cpu_before
    if any(row["fault_count"] for row in standings):
        raise RuntimeError(f"a bot of the benchmark forfeited games: {standings}")
    return Played(tournament, wall, cpu, sum(row["rounds_played"] for row in standings) // 2)
