"""Data written under each version of the schema, with what the API then said about it.

With a new migration, run `python -m tests.store.snapshots` and commit the file that it adds to old_data/.
A snapshot is never taken again once its migration is released.
"""

import hashlib
import json
import tempfile
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from eights_service.config.settings import Settings
from eights_service.operations.accounts.users import digest
from eights_service.store import users
from eights_service.store.database import connect
from eights_service.store.migrate import migrate, migrations
from tests.support.apps import serving_app
from tests.support.clients import HttpClient
from tests.support.servers import Server, refusing_port, serving
from tests.support.stores import running_stores
from tests.support.work import RANDOM_BOT, admitted, finished, schedule

FOLDER = Path(__file__).with_name("old_data")

_TOKEN = "not-a-real-token"
_SECRET = "whsec_" + "A" * 32
# It passes admission, which never plays to this score.
_FAULTY_BOT = """
def play(view):
    print("é")
    return "x" if view.rules.target_score == 7 else view.legal_moves[0]
"""
_COLUMNS = """
    SELECT table_name::text, string_agg(quote_ident(column_name), ', ' ORDER BY ordinal_position)
    FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
    WHERE table_schema = 'public' AND table_type = 'BASE TABLE' AND is_generated = 'NEVER'
        AND table_name <> 'schema_migrations'
    GROUP BY table_name ORDER BY table_name
"""
_SEQUENCES = "SELECT sequencename::text, last_value FROM pg_sequences WHERE last_value IS NOT NULL"


@dataclass
class Snapshot:
    migration: str
    migration_sha256: str
    rows: dict[str, list[str]]
    """By table, as COPY writes them."""
    sequences: dict[str, int]
    answers: dict[str, object]
    """By path, as the player got them."""

    @classmethod
    def read(cls, migration):
        return cls(**json.loads((FOLDER / f"{migration}.json").read_text(encoding="utf-8")))


def fingerprint(migration):
    return hashlib.sha256(migration.sql.encode()).hexdigest()


@contextmanager
def upgraded(snapshot, stores):
    """Load a snapshot under its own schema, migrate it to today's, and give its player's client."""
    url = stores.empty_database()
    migrate(url, _up_to(snapshot.migration))
    with connect(url) as conn, conn.cursor() as cursor:
        conn.execute("SET session_replication_role = replica")  # So that the tables may come in any order.
        for table, lines in snapshot.rows.items():
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                copy.write("".join(lines))
        for sequence in snapshot.sequences.items():
            conn.execute("SELECT setval(to_regclass(%s), %s)", sequence)
    migrate(url)
    with serving_app(Settings(database_url=url, redis_url=stores.redis.url)) as app:
        yield HttpClient(app.url, _TOKEN)


def answer_to(client, path):
    answer = client.get(path)
    return answer.json() if "json" in answer.headers["Content-Type"] else answer.text


def _up_to(name):
    return [migration for migration in migrations() if migration.name <= name]


def _use(server):
    """Leave something of every kind in the database. Gives the player, and the paths that show it all."""
    server.player("Zoë")
    with connect(server.database_url) as conn:
        users.set_token(conn, users.find_by_name(conn, "Zoë").id, digest(_TOKEN))
    player = HttpClient(server.url, _TOKEN)
    admitted(player, "mine", source=RANDOM_BOT)
    admitted(player, "mine", source=_FAULTY_BOT, note="the second version")
    assert server.admin.post("/v1/invites", json={}).status_code == 201
    played = schedule(
        player, ["mine@1", "greedy", "random"], table_size=3, games_per_match=3, rules={"target_score": 40}
    )
    duel = schedule(player, ["mine@2", "greedy"], format="duel", max_games=2, rules={"target_score": 7})
    waiting = schedule(server.admin, ["greedy"], open=True)
    paths = ["/v1/me", "/v1/bots/mine", f"/v1/tournaments/{waiting}"]
    paths += [f"/v1/bots/mine/{page}" for page in ("versions", "versions/1/source", "logs", "faults")]
    for tournament in (played, duel):
        finished(player, tournament)
        paths += [
            f"/v1/tournaments/{tournament}{page}" for page in ("", "/standings", "/crosstable", "/matches")
        ]
        [match] = player.get(f"/v1/tournaments/{tournament}/matches").json()["items"]
        paths += [f"/v1/matches/{match['id']}/games", f"/v1/games/{match['id']}-0/replay"]
    server.admin.post(
        "/v1/tournaments", json={"name": "Once", "open": True}, headers={"Idempotency-Key": "k"}
    )
    with refusing_port() as port:
        assert player.post(
            "/v1/bots", json={"name": "far", "url": f"http://127.0.0.1:{port}/", "secret": _SECRET}
        ).ok
        paths.append("/v1/bots/far")
    assert all(player.get(path).ok for path in paths)
    return player, paths


def _take(migration, stores, used_url, answers):
    """Keep the rows that this migration's schema has room for, and the answers that those rows bear out."""
    url = stores.empty_database()
    migrate(url, _up_to(migration.name))
    rows = {}
    with connect(url) as schema, connect(used_url) as used, used.cursor() as cursor:
        for table, columns in schema.execute(_COLUMNS):
            with cursor.copy(f"COPY {table} ({columns}) TO STDOUT") as copy:
                rows[table] = [bytes(line).decode() for line in copy]
        names = {name for (name,) in schema.execute("SELECT sequencename::text FROM pg_sequences")}
        sequences = {name: value for name, value in used.execute(_SEQUENCES) if name in names}
    snapshot = Snapshot(migration.name, fingerprint(migration), rows, sequences, {})
    with upgraded(snapshot, stores) as player:
        snapshot.answers = {path: body for path, body in answers.items() if answer_to(player, path) == body}
    return snapshot


def take_missing_snapshots():
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, running_stores(Path(folder) / "stores") as stores:
        with serving(Server(Path(folder), {"DATABASE_URL": stores.migrated_database()})) as server:
            player, paths = _use(server)
            answers = {path: answer_to(player, path) for path in paths}
        for migration in migrations():
            if not (file := FOLDER / f"{migration.name}.json").exists():
                snapshot = _take(migration, stores, server.database_url, answers)
                file.write_text(_as_lines(asdict(snapshot)), encoding="utf-8")
                print(f"{file.name}: {len(snapshot.answers)} of {len(answers)} answers")


def _as_lines(fields):
    """JSON with a line for each table and each answer."""

    def lines(mapping, write):
        return (
            "{\n" + ",\n".join(f"{json.dumps(key)}: {write(value)}" for key, value in mapping.items()) + "\n}"
        )

    return (
        lines(
            fields, lambda value: lines(value, json.dumps) if isinstance(value, dict) else json.dumps(value)
        )
        + "\n"
    )


if __name__ == "__main__":
    take_missing_snapshots()
