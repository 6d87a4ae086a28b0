"""Bots that dial in play a ladder, with one unplugged and brought back.

For a whole room: python -m tests.workers.dialled_ladder 25
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.dialling import Dialler, first_legal, register, verdict
from tests.support.servers import Server, serving
from tests.support.waiting import wait_until
from tests.support.work import rows, schedule

GAMES = 2


def play_ladder(server, count):
    names = [f"room-{number}" for number in range(count)]
    diallers = []
    try:
        for name in names:
            register(owner := server.player(), name)
            diallers.append(Dialler(owner, name).plug_in())
        # They are all admitted at once, so the first takes about as long as the last.
        checking = """SELECT FROM versions v JOIN bots b ON b.id = v.bot_id
            WHERE v.status = 'checking' AND starts_with(b.name, 'room-')"""
        wait_until(lambda: not rows(server, checking), 600, every=0.5, what="the verdicts")
        assert {verdict(server.admin, name)["status"] for name in names} == {"ready"}
        _play_with_the_first_unplugged(server, names, diallers[0])
    finally:
        with ThreadPoolExecutor(count) as threads:
            list(threads.map(Dialler.unplug, diallers))
    assert set().union(*(dialler.statuses for dialler in diallers)) <= {200, 204}


def _play_with_the_first_unplugged(server, names, laptop):
    def standings():
        return server.admin.get(f"/v1/tournaments/{ladder}/standings").json()

    def games():
        return {row["bot"]: row["games"] for row in standings()["items"]}

    laptop.answer, asked = lambda _: None, len(laptop.requests)
    rules = {"target_score": 1}
    ladder = schedule(server.admin, names, ladder=True, games_per_match=GAMES, rules=rules)
    wait_until(lambda: len(laptop.requests) > asked, every=0.005, what="a request in the laptop's hands")
    laptop.unplug()

    among_the_others = dict.fromkeys(names[1:], GAMES * (len(names) - 2))
    wait_until(lambda: among_the_others.items() <= games().items(), 600, every=0.5, what="the others' games")
    wait_until(lambda: not rows(server, "SELECT FROM jobs WHERE lease IS NOT NULL"), what="idle slots")
    assert not standings()["caught_up"] and not games().get(names[0])
    assert server.admin.get(f"/v1/bots/{names[0]}").json()["connected"] is False
    assert server.health()["status"] == "ok"

    laptop.answer = first_legal
    laptop.plug_in()
    wait_until(lambda: standings()["caught_up"], 600, every=0.5, what="the laptop's games")
    played = {(row["games"], row["fault_count"]) for row in standings()["items"]}
    assert played == {(GAMES * (len(names) - 1), 0)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, serving(Server(Path(folder), {})) as running:
        began = time.monotonic()
        play_ladder(running, int(sys.argv[1]))
        print(f"Every game was played, and none forfeited, in {time.monotonic() - began:.0f} s.")
