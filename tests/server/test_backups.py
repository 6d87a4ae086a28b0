import secrets

import pytest

from eights_service.store.database import connect
from eights_service.store.migrate import applied
from tests.support.main_job import do_main_job
from tests.support.servers import Server, eights_server, serving, short_error
from tests.support.work import RANDOM_BOT, finished, schedule


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A server that did the main job on its embedded Postgres, was backed up as it ran, and has stopped."""
    folder = tmp_path_factory.mktemp("original")
    with serving(Server(folder, {"EIGHTS_ADMIN_TOKEN": None})) as server:
        server.tournament, server.standings = do_main_job(server.admin)
        server.backup = folder / "my backup.dump"
        assert eights_server("backup", server.backup, **server.settings).returncode == 0
    return server


def restore(file, **settings):
    restored = eights_server("restore", file, **settings)
    assert restored.returncode == 0, restored.stderr


def test_a_backup_moves_a_server_to_an_external_postgres_and_back(original, stores, start_server, tmp_path):
    # An ordinary account, as a hosted Postgres gives: it owns its database and nothing more.
    url, owner = stores.empty_database(), f"owner_{secrets.token_hex(4)}"
    with connect(url) as conn:
        conn.execute(f"CREATE ROLE {owner} LOGIN; ALTER DATABASE {conn.info.dbname} OWNER TO {owner}")
    external = url.replace("//eights@", f"//{owner}:password@")
    restore(original.backup, DATABASE_URL=external)
    assert eights_server("backup", tmp_path / "second.dump", DATABASE_URL=external).returncode == 0
    restore(tmp_path / "second.dump", EIGHTS_HOME=tmp_path / "home")

    server = start_server(DATABASE_URL=None, EIGHTS_HOME=tmp_path / "home", EIGHTS_ADMIN_TOKEN=None)
    server.admin_token = original.admin_token
    assert finished(server.admin, original.tournament) == original.standings
    assert server.admin.get("/v1/bots/mine/versions/1/source").text == RANDOM_BOT
    assert [row["games"] for row in finished(server.admin, schedule(server.admin, ["mine", "greedy"]))] == [
        100,
        100,
    ]


def test_a_stopped_server_can_be_backed_up_and_only_its_owner_can_read_the_file(original, tmp_path):
    assert eights_server("backup", tmp_path / "cold.dump", **original.settings).returncode == 0
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [("cold.dump", 0o600)]
    assert not (original.home.postgres_data / "postmaster.pid").exists()


def test_a_restore_never_overwrites_data(original, stores):
    refused = eights_server("restore", original.backup, DATABASE_URL=stores.migrated_database())
    assert "already holds Eights data" in short_error(refused)


@pytest.mark.parametrize(("kept", "reason"), [(20, "is not a backup"), (-200, "Nothing was restored")])
def test_a_backup_cut_short_restores_nothing(original, stores, tmp_path, kept, reason):
    (tmp_path / "cut.dump").write_bytes(original.backup.read_bytes()[:kept])
    url = stores.empty_database()
    assert reason in short_error(eights_server("restore", tmp_path / "cut.dump", DATABASE_URL=url))
    with connect(url) as conn:
        assert applied(conn) == set()


def test_a_backup_that_fails_keeps_the_one_before(stores, tmp_path):
    url, stranger = stores.migrated_database(), f"stranger_{secrets.token_hex(4)}"
    with connect(url) as conn:
        conn.execute(f"CREATE ROLE {stranger} LOGIN; GRANT SELECT ON schema_migrations TO {stranger}")
    (file := tmp_path / "nightly.dump").write_text("last night's")
    failed = eights_server("backup", file, DATABASE_URL=url.replace("//eights@", f"//{stranger}@"))
    assert "permission denied" in short_error(failed)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["last night's"]
