"""A ladder: a room that submits at once, one update against its bare cost, and an update late in a term."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from statistics import median
from time import perf_counter

from benchmarks.arena import fresh_server
from benchmarks.reporting import in_turns, report, report_ratio
from eights_service.config.settings import Settings
from eights_service.operations.context import Context
from tests.support.clients import HttpClient
from tests.support.servers import Server
from tests.support.work import RANDOM_BOT, admitted, finished, rows, schedule

GAMES = 100
_OLD_LADDER_ENTRANTS = 6
_ADD_ADMITTED_VERSION = """
    INSERT INTO versions (bot_id, number, kind, status, source, sha256)
    SELECT bot_id, number + 1, kind, status, source, sha256 FROM versions
    WHERE bot_id = (SELECT id FROM bots WHERE name = %s) ORDER BY number DESC LIMIT 1 RETURNING id
"""


def _bot_of(author: HttpClient) -> str:
    return f"bot-of-{author.name}"


def _catch_up(client: HttpClient, ladder: str) -> None:
    while not (standings := client.get(f"/v1/tournaments/{ladder}/standings?wait=60").json())["caught_up"]:
        pass
    if any(row["fault_count"] for row in standings["items"]):
        raise RuntimeError(f"a bot of the benchmark forfeited games: {standings}")


def _seconds_to_update(author: HttpClient, ladder: str) -> float:
    started = perf_counter()
    admitted(author, _bot_of(author), source=RANDOM_BOT)
    _catch_up(author, ladder)
    return perf_counter() - started


def _seconds_alone(server: Server, opponents: list[str]) -> float:
    started = perf_counter()
    alone = admitted(server.admin, "alone", source=RANDOM_BOT)
    terms = {"format": "gauntlet", "baselines": opponents, "games_per_match": GAMES}
    finished(server.admin, schedule(server.admin, [alone], **terms))
    return perf_counter() - started


def _fill(server: Server, authors: list[HttpClient]) -> str:
    """One author joins each second."""
    ladder = schedule(server.admin, [], ladder=True, open=True, games_per_match=GAMES)
    started = perf_counter()

    def seconds_to_verdict(place: int) -> float:
        time.sleep(max(0, started + place - perf_counter()))
        sent = perf_counter()
        admitted(authors[place], _bot_of(authors[place]), source=RANDOM_BOT, tournament=ladder)
        return perf_counter() - sent

    with ThreadPoolExecutor(len(authors)) as room:
        waits = list(room.map(seconds_to_verdict, range(len(authors))))
    _catch_up(server.admin, ladder)
    games = GAMES * len(authors) * (len(authors) - 1) // 2
    report(
        f"{len(authors)} authors, one a second: {games:,} games",
        f"caught up {perf_counter() - started:.1f} s after the first",
    )
    report("  wait for a verdict", f"median {median(waits):.2f} s, longest {max(waits):.2f} s")
    return ladder


def _small_ladder(server: Server) -> tuple[str, list[HttpClient]]:
    ladder = schedule(server.admin, [], ladder=True, open=True, games_per_match=2)
    authors = [server.player() for _ in range(_OLD_LADDER_ENTRANTS)]
    for author in authors:
        admitted(author, _bot_of(author), source=RANDOM_BOT, tournament=ladder)
    _catch_up(server.admin, ladder)
    return ladder, authors


def _age(server: Server, ladder: str, authors: list[HttpClient], updates: int) -> None:
    """Each update is played out. Its admission, which leaves nothing in a ladder, is skipped."""
    ctx = Context(Settings(redis_url=server.redis_url))
    with closing(ctx.redis):
        for first in range(0, updates, 2):
            for number in (first, first + 1):
                rows(server, _ADD_ADMITTED_VERSION, _bot_of(authors[number % len(authors)]))
            ctx.wake("play")
            _catch_up(server.admin, ladder)


def run(repeats: int, entrants: int, earlier_updates: int) -> None:
    with fresh_server() as server:
        authors = [server.player() for _ in range(entrants)]
        ladder = _fill(server, authors)
        update, alone = in_turns(
            repeats,
            partial(_seconds_to_update, authors[0], ladder),
            partial(_seconds_alone, server, [_bot_of(author) for author in authors[1:]]),
        )
        games = GAMES * (entrants - 1)
        report_ratio(f"Submitting to caught up / admission and {games:,} games alone", update, alone, "s")

        (old, veterans), (new, newcomers) = _small_ladder(server), _small_ladder(server)
        _age(server, old, veterans, earlier_updates)
        late, early = in_turns(
            repeats,
            partial(_seconds_to_update, veterans[0], old),
            partial(_seconds_to_update, newcomers[0], new),
        )
    report_ratio(f"An update after {earlier_updates:,} others / in a new ladder", late, early, "s")
