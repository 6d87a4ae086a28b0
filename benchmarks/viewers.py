"""What a room of 200 costs the server: polling a ladder's page, against holding a connection each."""

import re
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

import psutil

from benchmarks.arena import cpu_seconds, fresh_server, processes
from benchmarks.reporting import report
from eights_service.config.settings import Settings
from eights_service.operations.context import Context
from tests.support.jobs import Desk
from tests.support.pages import Visitor
from tests.support.servers import Server
from tests.support.waiting import wait_until
from tests.support.work import schedule

VIEWERS = 200
ENTRANTS = 60
_HELD_SECONDS = 10
_MEGABYTE = 2**20


def run() -> None:
    with fresh_server() as server:
        bots = _admitted_at_once(server)
        ladder = schedule(
            server.admin, bots, ladder=True, open=True, games_per_match=2, matches_per_entrant=2
        )
        path = f"/tournaments/{ladder}"
        wait_until(lambda: server.admin.get(f"/v1{path}?wait=30").json()["caught_up"], 600)

        guest, player = Visitor(server.url), Visitor(server.url, server.player().token)
        seen = {"If-None-Match": _version(player, path)}
        for name, ask in (
            ("nothing has changed", lambda: player.get(path, headers=seen)),
            ("a guest gets the page", lambda: guest.get(path)),
            ("a player gets the page", lambda: player.get(path)),
        ):
            report(f"A poll of a ladder of {ENTRANTS}: {name}", f"{_cpu_ms_each(server, ask):.1f} ms of CPU")
        _hold_connections(server)


def _version(visitor: Visitor, path: str) -> str:
    """A page's version lasts until the minute changes, so this waits for one that has time left."""
    wait_until(lambda: time.time() % 60 < 40)
    return str(re.findall(r'data-version=("\w+")', visitor.get(path).text)[0])


def _cpu_ms_each(server: Server, ask: Callable[[], object]) -> float:
    before = cpu_seconds(_api(server))
    for _ in range(VIEWERS):
        ask()
    return 1000 * (cpu_seconds(_api(server)) - before) / VIEWERS


def _hold_connections(server: Server) -> None:
    """A request that waits is what a stream would be here: a thread of the API's, until there is news."""
    quiet = schedule(server.admin, [], open=True)
    before = _threads_and_memory(_api(server))
    with ExitStack() as held:
        for _ in range(VIEWERS):
            held.enter_context(server.send_request(f"/v1/tournaments/{quiet}?wait=30"))
        time.sleep(2)
        cpu = cpu_seconds(_api(server))
        time.sleep(_HELD_SECONDS)
        share = (cpu_seconds(_api(server)) - cpu) / _HELD_SECONDS
        threads, memory = (
            now - then for now, then in zip(_threads_and_memory(_api(server)), before, strict=True)
        )
    report(
        f"{VIEWERS} held connections", f"{threads} threads, {memory // _MEGABYTE} MB, {share:.0%} of a core"
    )


def _threads_and_memory(of: list[psutil.Process]) -> tuple[int, int]:
    return sum(each.num_threads() for each in of), sum(each.memory_full_info().uss for each in of)


def _api(server: Server) -> list[psutil.Process]:
    """The processes that listen on its port."""
    port, found = int(server.url.rpartition(":")[2]), []
    for process in processes(server):
        with suppress(psutil.NoSuchProcess):
            if any(each.laddr.port == port and each.status == "LISTEN" for each in process.net_connections()):
                found.append(process)
    return found


def _admitted_at_once(server: Server) -> list[str]:
    names = [f"entrant-{number}" for number in range(ENTRANTS)]
    ctx = Context(Settings(database_url=server.database_url, redis_url=server.redis_url))
    with closing(ctx.db):
        desk = Desk(ctx)
        for name in names:
            desk.upload(name)
    return names
