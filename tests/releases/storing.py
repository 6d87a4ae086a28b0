"""Uses a release's server as its users would have, and leaves it in the middle of its work."""

import csv
import io
import json
import re
import zipfile
from contextlib import contextmanager

import psycopg

from tests.releases import bots
from tests.support import work
from tests.support.clients import HttpClient
from tests.support.installs import run
from tests.support.servers import Program, Server, serving
from tests.support.waiting import wait_until
from tests.support.worlds import made

# The clock is one that no load on the machine can run down.
USUAL = {"move_time_ms": 20_000, "games_per_match": 4, "rules": {"target_score": 30}}

IN_PROCESS = {
    "round robin": {
        "entrants": ["reader", "zipped", "counter", "random"],
        "table_size": 3,
        "ruleset": "pesten",
    },
    "gauntlet": {"format": "gauntlet", "entrants": ["reader", "zipped"], "baselines": ["greedy", "random"]},
    "duel": {"format": "duel", "entrants": ["reader", "counter"], "max_games": 400, "margin": 0.2},
}
OVER_HTTP = {
    "round robin over HTTP": {"entrants": ["remote", "convert@1", "convert@2", "greedy"]},
    "gauntlet over HTTP": {"format": "gauntlet", "entrants": ["remote", "reader"], "baselines": ["greedy"]},
    "duel over HTTP": {"format": "duel", "entrants": ["remote", "reader"]},
}
SEEDED = {name: USUAL | {"seed": name} | fields for name, fields in (IN_PROCESS | OVER_HTTP).items()}
OPEN = {
    "round robin": {"entrants": ["greedy"]},
    "gauntlet": {"format": "gauntlet", "baselines": ["greedy"], "allowed_kinds": ["uploaded"]},
    "duel": {"format": "duel", "entrants": ["greedy"]},
}
REPEATED = {"json": {"name": "Once", "open": True}, "headers": {"Idempotency-Key": "once"}}

_TOURNAMENT_PAGES = (
    *("", "/standings", "/standings?format=csv", "/crosstable", "/matches"),
    *("/rounds.csv", "/games.jsonl", "/gradebook.csv", "/sources.zip"),
)


class Stored:
    """What the release left in `home` and in `backup`, and what it said about it.

    `finished`, `running` and `open` hold tournaments' ids by name. A running one is the twin of the finished
    one of its name, whose `games` it must end with. `answers` are by reader and path.
    """

    def __init__(self, release, folder, endpoint_url):
        self.backup = folder / "backup.dump"
        settings = {"EIGHTS_WORKERS": 0, "EIGHTS_API_PROCESSES": 1, "PYTHONPATH": ""}
        with serving(Server(folder, settings, command=[release.eights_server, "up", "--no-demo"])) as server:
            self.home, self._admin = server.home.path, server.admin
            self._add_users(server)
            with working(server, release.eights_server) as worker:
                self._add_bots(endpoint_url)
                self.finished = {name: self._schedule(fields) for name, fields in SEEDED.items()}
                self._add_rulings_and_faults()
                self.games = {name: games_of(server.admin, cup) for name, cup in self.finished.items()}
                self.open = {name: self._open(fields) for name, fields in OPEN.items()}
                self.running = self._stop_in_mid_play(server, worker)
            self._add_waiting_work()
            self.answers = {(who, path): self.read(server, who, path) for who, path in self._pages()}
            run(release.eights_server, "backup", self.backup, EIGHTS_HOME=self.home)

    def client(self, server, who):
        return HttpClient(server.url, self.tokens[who])

    def read(self, server, who, path):
        answer = self.client(server, who).get(path)
        return {"status": answer.status_code, "body": _content_of(answer, server.url)}

    def _add_users(self, server):
        roster = {"file": ("class.csv", "name,email\nZoë,zoe@example.com\nGone,\n".encode())}
        enrolled = made(self._admin.post("/v1/users/roster?format=json", files=roster))["items"]
        self.invite = made(self._admin.post("/v1/invites", json={"max_uses": 5}))["code"]
        invited = made(server.anonymous.post("/v1/signup", json={"code": self.invite, "name": "Bo"}))
        self.tokens = {user["name"]: user["token"] for user in [*enrolled, invited]}
        self.tokens |= {"admin": server.admin_token, "anyone": None}
        made(self._admin.patch("/v1/users/Gone", json={"disabled": True}))
        self._zoe, self._bo = self.client(server, "Zoë"), self.client(server, "Bo")

        browser = server.anonymous
        form_token = re.search(r'name="form_token" value="(\w+)"', browser.get("/sign-in").text)[1]
        assert browser.post("/sign-in", data={"form_token": form_token, "token": self.tokens["Zoë"]}).ok
        self.cookies = browser.cookies.get_dict()

    def _add_bots(self, url):
        work.admitted(self._zoe, "reader", source=bots.FAULTY, note="the first try")
        work.admitted(self._zoe, "reader", source=bots.READER)
        upload = {"data": {"name": "zipped"}, "files": {"file": ("bot.zip", bots.zipped_bot())}}
        assert made(self._bo.post("/v1/bots?wait=60", **upload))["status"] == "ready"
        for name in ("remote", "convert"):
            work.admitted(self._bo, name, url=url, secret=bots.SECRET, batch_size=8, move_time_ms=20_000)
        work.admitted(self._bo, "convert", source=bots.READER)
        work.admitted(self._bo, "retired", source=work.RANDOM_BOT)
        broken = made(self._zoe.post("/v1/bots?wait=60", json={"name": "broken", "source": "def play(:"}))
        assert broken["status"] == "rejected"

    def _add_rulings_and_faults(self):
        self.ruled = self._finish({"entrants": ["reader", "retired", "greedy", "random"]})
        for ruling, bot in ("disqualifications", "random"), ("redeals", "reader"):
            made(self._admin.post(f"/v1/tournaments/{self.ruled}/{ruling}", json={"bot": bot, "reason": "é"}))
        work.finished(self._admin, self.ruled)
        assert self._bo.delete("/v1/bots/retired").ok

        marked = {"format": "gauntlet", "entrants": ["reader"], "baselines": ["greedy"]}
        self.private = self._finish(marked | {"visibility": "private"})
        made(self._admin.post(f"/v1/tournaments/{self.private}/entrants", json={"bot": "zipped"}))
        work.finished(self._admin, self.private)

        work.finished(self._zoe, work.schedule(self._zoe, ["reader@1", "greedy"], rules={"target_score": 7}))

    def _stop_in_mid_play(self, server, worker):
        """Kill the worker, a piece in its hands, as soon as each tournament has some games."""
        with _holding_back_games(server.database_url) as let_one_piece_through:
            running = {name: self._schedule(SEEDED[name]) for name in IN_PROCESS}
            while not all(work.games_done(server, cup) for cup in running.values()):
                let_one_piece_through()
            worker.kill()
        # An endpoint gets new cards when a piece is played again, so none of these may have been claimed.
        running |= {name: self._schedule(SEEDED[name]) for name in OVER_HTTP}
        assert {self._status(cup) for cup in running.values()} == {"running"}
        return running

    def _add_waiting_work(self):
        made(self._zoe.post("/v1/bots", json={"name": "unchecked", "source": bots.READER}))
        self._schedule({"entrants": ["reader", "greedy"], "starts_at": "2999-01-01T00:00:00Z"})
        cancelled = self._schedule({"entrants": ["reader", "greedy"]})
        made(self._admin.post(f"/v1/tournaments/{cancelled}/cancel"))
        self.repeated = made(self._admin.post("/v1/tournaments", **REPEATED))["id"]

    def _schedule(self, fields):
        return made(self._admin.post("/v1/tournaments", json={"name": "Cup"} | USUAL | fields))["id"]

    def _finish(self, fields):
        work.finished(self._admin, cup := self._schedule(fields))
        return cup

    def _open(self, fields):
        cup = self._schedule(fields | {"open": True})
        made(self._zoe.post(f"/v1/tournaments/{cup}/entrants", json={"bot": "reader"}))
        return cup

    def _status(self, cup):
        return made(self._admin.get(f"/v1/tournaments/{cup}"))["status"]

    def _pages(self):
        def items(path):
            return made(self._admin.get(path))["items"]

        lists = ["/v1/me", "/v1/users", "/v1/invites", "/v1/rulesets", "/v1/bots", "/v1/tournaments"]
        yield from ((who, path) for who in self.tokens for path in lists)
        yield "admin", made(self._admin.get("/v1/tournaments?limit=3"))["next"].removeprefix(self._admin.url)
        for bot in [*(each["name"] for each in items("/v1/bots")), "retired"]:
            pages = ("", "@1", "/versions", "/versions/1/source", "/logs", "/faults")
            yield from ((who, f"/v1/bots/{bot}{page}") for who in ("admin", "Zoë") for page in pages)
        yield "Zoë", f"/v1/bots/reader/faults/{items('/v1/bots/reader/faults')[0]['id']}"
        for cup in (each["id"] for each in items("/v1/tournaments")):
            pages = [f"/v1/tournaments/{cup}{page}" for page in _TOURNAMENT_PAGES]
            for match in items(f"/v1/tournaments/{cup}/matches")[:1]:
                pages += [f"/v1/matches/{match['id']}{page}" for page in ("", "/games")]
                pages += [f"/v1/games/{match['id']}-0{page}" for page in ("", "/replay")]
            readers = ("admin", "Zoë", "anyone") if cup in (self.private, self.ruled) else ("admin",)
            yield from ((who, page) for who in readers for page in pages)


@contextmanager
def working(server, *eights_server):
    """Run a worker with one play slot for a server that has none."""
    settings = server.settings | {"EIGHTS_WORKERS": 1, "EIGHTS_BOT_NETWORKS": "127.0.0.0/8"}
    worker = Program([*eights_server, "worker"], server.log_file.with_name("worker.log"), settings).start()
    try:
        wait_until(lambda: server.health().get("status") == "ok", what="a worker")
        yield worker
    finally:
        worker.kill()
        print(worker.log[-6000:])


def games_of(client, tournament_id):
    """Wait for its end, and give each game with its replay, but with no id, in a fixed order."""
    work.finished(client, tournament_id)
    games = _content_of(client.get(f"/v1/tournaments/{tournament_id}/games.jsonl"), client.url)
    assert games
    for game in games:
        del game["id"], game["match"], game["tournament"]
    return sorted(games, key=_place_of)


def _place_of(game):
    return [(seat["bot"], seat["version"]) for seat in game["seats"]], game["deal"], game["rotation"]


def _content_of(answer, base_url):
    """An answer as data, in which a new field or column is a new key. An error's words may change."""
    kind = answer.headers["Content-Type"].partition(";")[0]
    if not answer.ok:
        return None
    if kind == "application/json":
        return json.loads(answer.text.replace(base_url, ""))
    if kind == "text/csv":
        return list(csv.DictReader(io.StringIO(answer.content.decode())))
    if answer.url.endswith(".jsonl"):
        return [json.loads(line) for line in answer.content.splitlines()]
    if answer.url.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(answer.content))
        return [(name, archive.read(name)) for name in sorted(archive.namelist())]
    return answer.content


@contextmanager
def _holding_back_games(database_url):
    """No games are stored during the block, but by calls of its value. Postgres grants a lock in turn."""
    waiting = "SELECT FROM pg_locks WHERE relation = 'games'::regclass AND NOT granted"
    lock = "LOCK games IN SHARE MODE"
    with psycopg.connect(database_url) as conn:
        conn.execute(lock)

        def let_one_piece_through():
            wait_until(lambda: conn.execute(waiting).rowcount, what="a piece to be ready")
            conn.execute(f"COMMIT AND CHAIN; {lock}")

        yield let_one_piece_through
