"""Scheduling tournaments over HTTP, and standing in for the admission where there are no workers."""

import csv
import io
import itertools
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from tests.support.waiting import wait_until

FIRST_MOVE = "def play(view):\n    return view.legal_moves[0]\n"
HOUSE = ["greedy", "random"]

_bot_numbers = itertools.count(1)


def later(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat()


def propose(client, query="", **fields):
    return client.post(f"/v1/tournaments{query}", json={"name": "Cup", **fields})


def ok(answer, status=200):
    assert answer.status_code == status, answer.text
    return answer.json() if answer.content else None


def pairs(entrants):
    return [(each["bot"], each["version"]) for each in entrants]


class Cup:
    """A new tournament, and short ways to ask about it as whoever scheduled it."""

    def __init__(self, client, **fields):
        self.client = client
        self.created = ok(propose(client, **fields), 201)
        self.id = self.created["id"]
        self.path = f"/v1/tournaments/{self.id}"

    def read(self, part="", by=None):
        return ok((by or self.client).get(self.path + part))

    def post(self, part, by=None, **body):
        return (by or self.client).post(self.path + part, json=body or None)

    def change(self, **fields):
        return self.client.patch(self.path, json=fields)

    def join(self, client, bot):
        return self.post("/entrants", client, bot=bot)

    def reinstate(self, bot):
        return self.client.delete(f"{self.path}/disqualifications/{bot}")

    def matches(self, query=""):
        found, url = [], f"{self.path}/matches?limit=1000{query}"
        while url:
            page = ok(self.client.get(url))
            found, url = found + page["items"], page["next"]
        return found

    def finish(self):
        """Waits for the end, and gives the standings' rows by bot."""
        wait_until(lambda: self.read("?wait=10")["status"] not in ("scheduled", "running"), 240)
        assert (ended := self.read())["status"] == "finished", ended["reason"]
        return {row["bot"]: row for row in self.read("/standings")["items"]}

    def gradebook(self):
        answer = self.client.get(f"{self.path}/gradebook.csv")
        assert answer.status_code == 200, answer.text
        return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))


def submit(client, name=None, **fields):
    """Submits a version, by default of a new bot that makes its first legal move. Gives the name."""
    name = name or f"entry-{next(_bot_numbers)}"
    player = {} if "url" in fields else {"source": FIRST_MOVE}
    ok(client.post("/v1/bots", json={"name": name, **player, **fields}), 201)
    return name


def judge(app, name, status):
    """Gives the bot's newest version a verdict."""
    app.sql(
        """UPDATE versions SET status = %s WHERE id =
            (SELECT max(v.id) FROM versions v JOIN bots b ON b.id = v.bot_id WHERE b.name = %s)""",
        *(status, name),
    )


def ready(app, client, name=None, status="ready", **fields):
    name = submit(client, name, **fields)
    judge(app, name, status)
    return name


def crowd(app, count):
    """That many ready bots of the admin's, made at once."""
    names = [f"crowd-{next(_bot_numbers)}" for _ in range(count)]
    app.sql(
        """WITH made AS (
            INSERT INTO bots (name, name_key, kind, owner_id)
            SELECT name, name, 'uploaded', (SELECT min(id) FROM users) FROM unnest(%s::text[]) name
            RETURNING id
        ) INSERT INTO versions (bot_id, number, kind, status, source, sha256)
        SELECT id, 1, 'uploaded', 'ready', %s, %s FROM made""",
        *(names, FIRST_MOVE.encode(), sha256(FIRST_MOVE.encode()).hexdigest()),
    )
    return names


def pass_deadline(app, cup):
    """Its start time is now, and nobody has noticed."""
    app.sql("UPDATE tournaments SET starts_at = clock_timestamp() WHERE id = %s", cup.id)
