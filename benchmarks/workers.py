"""Two workers against one, each started apart with one playing process."""

import tempfile
from pathlib import Path

from benchmarks.arena import fresh_server, play
from benchmarks.reporting import in_turns, report_ratio
from benchmarks.uploads import ENTRANTS, GAMES, SEED
from tests.support.servers import EIGHTS_SERVER, Program, serving
from tests.support.waiting import wait_until
from tests.support.work import RANDOM_BOT, admitted


def run(repeats: int) -> None:
    with fresh_server(EIGHTS_WORKERS=1) as server, tempfile.TemporaryDirectory() as folder:
        settings = {"DATABASE_URL": server.database_url, "REDIS_URL": server.redis_url, "EIGHTS_WORKERS": 1}
        for name in ENTRANTS:
            admitted(server.admin, name, source=RANDOM_BOT)

        def seconds_with(workers: int) -> float:
            wait_until(lambda: server.health()["workers"] == workers)
            play(server, ENTRANTS, games_per_match=10)  # A new worker starts its fork server.
            return play(server, ENTRANTS, games_per_match=2 * GAMES, seed=SEED).wall_seconds

        def seconds_with_two() -> float:
            with serving(Program([*EIGHTS_SERVER, "worker"], Path(folder, "worker.log"), settings)):
                return seconds_with(2)

        one, two = in_turns(repeats, lambda: seconds_with(1), seconds_with_two)
    report_ratio("One worker / two workers, wall time", one, two, "s")
