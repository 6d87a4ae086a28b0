"""A server that plays seeded tournaments without end, and every failure that the soak makes under them."""

import json
import shutil
import signal
import time
from collections import Counter
from contextlib import contextmanager

from tests.support import dialling, outages, work
from tests.support.endpoints import StubEndpoint, first_moves
from tests.support.failures import RESUME_SECONDS, Saboteur
from tests.support.servers import Cluster, serving
from tests.support.stores import running_stores
from tests.support.waiting import wait_until

# The bots take their time by sleeping, so that a soak leaves the CPU to the server's recovery.
_SLEEPER = """
import random, time

def play(view):
    time.sleep(0.02 if view.rules.target_score == 40 else 0)
    return random.choice(view.legal_moves)
"""
_UPLOADS_TERMS = {"games_per_match": 24, "rules": {"target_score": 40}}
_ENDPOINT_TERMS = {
    "games_per_match": 16,
    "rules": {"target_score": 20},
    "move_time_ms": 30_000,
    "seed": "far",
}
_REPLY_SECONDS = 0.05

_LEASE_SECONDS = 3
_LONGEST_OUTAGE_SECONDS = _LEASE_SECONDS + 1


@contextmanager
def soaked_server(folder, dice):
    with (
        running_stores(folder / "stores") as stores,
        outages.Relay.to_redis(stores.redis.url) as relay,
        StubEndpoint() as endpoint,
    ):
        (folder / "tmp").mkdir()
        settings = {
            "REDIS_URL": relay.url,
            "TMPDIR": folder / "tmp",
            "EIGHTS_API_PROCESSES": 1,
            "EIGHTS_LEASE_SECONDS": _LEASE_SECONDS,
            "EIGHTS_SWEEP_SECONDS": 0.5,
        }
        with serving(Cluster(folder, stores, settings)) as cluster:
            dialling.register(cluster.admin, "near", move_time_ms=30_000, max_concurrency=1)
            with dialling.Dialler(cluster.admin, "near", _answer_in_a_while):
                yield SoakSaboteur(cluster, relay, endpoint, dice)


def _answer_in_a_while(request):
    time.sleep(_REPLY_SECONDS)
    return dialling.first_legal(request)


class SoakSaboteur(Saboteur):
    """Beside the uploads, an endpoint plays a bot that dials in. `counts` says what has been checked."""

    FAILURES = (
        *Saboteur.FAILURES,
        "silence_redis",
        "freeze_postgres",
        "fill_the_disk",
        "clean_away_the_temporary_folder",
        "answer_429",
        "answer_504",
        "answer_413",
    )

    def __init__(self, cluster, relay, endpoint, dice):
        self._relay, self._endpoint, self._dice = relay, endpoint, dice
        super().__init__(cluster, _SLEEPER, **_UPLOADS_TERMS)
        work.admitted(cluster.admin, "far", url=endpoint.url, max_concurrency=1, move_time_ms=30_000)
        assert dialling.verdict(cluster.admin, "near")["status"] == "ready"
        endpoint.behaviour = self._answer
        self.counts, self._endpoints_games = Counter(), {}
        self._begin_the_endpoints()
        self._check_the_endpoints()
        self.counts.clear()
        self._begin_the_endpoints()
        self.begin()

    def strike(self, failure):
        """Make the failure while the victim is at work, and wait until that work has been taken up again."""
        self._keep_the_endpoint_busy()
        while not self.catch_the_victim_at_work():
            self._check_the_uploads()
            self.begin()
        held = self.inflict(failure)
        wait_until(lambda: self.has_resumed(held), 4 * RESUME_SECONDS, every=0.25, what="work to resume")

    def finish(self):
        self._check_the_uploads()
        self._check_the_endpoints()

    def _silence_redis(self):
        with self._relay.silent():
            self._signal_the_victim(signal.SIGCONT)
            self._let_it_last()

    def _freeze_postgres(self):
        with outages.frozen(self.cluster.postgres.pid):
            self._signal_the_victim(signal.SIGCONT)
            self._let_it_last()

    def _fill_the_disk(self):
        """Postgres is left as it is when room runs out: it takes no writes."""
        self._signal_the_victim(signal.SIGCONT)
        with outages.read_only(self.cluster.database_url):
            self._let_it_last()
            assert self.cluster.admin.post("/v1/invites").status_code in (503, 507)
            wait_until(lambda: self.cluster.admin.get("/v1/bots").ok, RESUME_SECONDS, what="a read")

    def _clean_away_the_temporary_folder(self):
        folder = self.cluster.settings["TMPDIR"]
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        self._signal_the_victim(signal.SIGCONT)
        for path in ("/v1/rulesets", "/metrics"):
            assert self.cluster.admin.get(path).status_code == 200, path

    def _answer_429(self):
        self._refuse(429, **{"Retry-After": 1})

    def _answer_504(self):
        self._refuse(504)

    def _answer_413(self):
        self._refuse(413, fewest_turns=2)

    def _refuse(self, status, fewest_turns=1, **headers):
        refused = []

        def refuse(exchange):
            if len(exchange.request_seen.turns) < fewest_turns:
                return self._answer(exchange)
            refused.append(status)
            return exchange.reply({}, status, **headers)

        self._signal_the_victim(signal.SIGCONT)
        self._endpoint.behaviour = refuse
        wait_until(lambda: refused or self._keep_the_endpoint_busy(), 120, every=0.2, what="a call to refuse")
        time.sleep(self._dice.uniform(0, 1))
        self._endpoint.behaviour = self._answer

    def _answer(self, exchange):
        self._endpoint.received.clear()
        time.sleep(_REPLY_SECONDS)
        first_moves(exchange)

    def _let_it_last(self):
        time.sleep(self._dice.uniform(0, _LONGEST_OUTAGE_SECONDS))

    def _keep_the_endpoint_busy(self):
        if not self._is_running(self._endpoints_tournament):
            self._check_the_endpoints()
            self._begin_the_endpoints()

    def _begin_the_endpoints(self):
        self._endpoints_tournament = work.schedule(
            self.cluster.admin, ["far", "near", "greedy"], **_ENDPOINT_TERMS
        )

    def _check_the_uploads(self):
        games, standings = work.outcome(self.cluster, self.tournament)
        assert (games, standings) == self.undisturbed, f"{self.tournament} differs from the undisturbed run"
        self.counts.update({"tournaments": 1, "games the same": len(games)})

    def _check_the_endpoints(self):
        """A piece that is played again has new cards, so a game is compared with those of its own attempt."""
        work.outcome(self.cluster, cup := self._endpoints_tournament)
        for game in map(
            json.loads, self.cluster.admin.get(f"/v1/tournaments/{cup}/games.jsonl").iter_lines()
        ):
            key = repr([game[field] for field in ("seats", "deal", "rotation", "attempt")])
            self.counts["games the same" if key in self._endpoints_games else "games on new cards"] += 1
            assert self._endpoints_games.setdefault(key, game["rounds"]) == game["rounds"], game["id"]
        self.counts["tournaments"] += 1
