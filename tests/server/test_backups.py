import secrets
import subprocess

import pytest

from eights_service.server.programs import programs_folder
from eights_service.store.database import connect
from eights_service.store.migrate import applied, migrate, pending
from tests.support.main_job import do_main_job
from tests.support.servers import Server, eights_server, serving, short_error
from tests.support.work import RANDOM_BOT, finished, schedule

PROVIDERS_OWN = """
    CREATE EXTENSION pg_stat_statements;
    CREATE SCHEMA "Provider's auth";
    CREATE TABLE "Provider's auth".schema_migrations (version text);
    CREATE SCHEMA extensions;
    CREATE EXTENSION pageinspect SCHEMA extensions;
    CREATE TABLE public.provider_heartbeat (id serial);
    CREATE FUNCTION public.provider_hook() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
    CREATE EVENT TRIGGER provider_hook ON ddl_command_end EXECUTE FUNCTION public.provider_hook();
    SET client_min_messages = error;
    CREATE PUBLICATION provider_realtime;
"""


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


def hosted_database(stores):
    """Its URL for an ordinary account, which owns the database but none of what the provider keeps there."""
    url, owner = stores.empty_database(), f"owner_{secrets.token_hex(4)}"
    with connect(url) as conn:
        conn.execute(f"CREATE ROLE {owner} LOGIN; ALTER DATABASE {conn.info.dbname} OWNER TO {owner}")
        conn.execute(PROVIDERS_OWN)
    return url.replace("//eights@", f"//{owner}:password@")


def test_a_backup_moves_a_server_to_a_hosted_postgres_and_back(original, stores, start_server, tmp_path):
    external = hosted_database(stores)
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


def definition(url):
    dump = [programs_folder() / "pg_dump", "--schema-only", "--no-owner", "--restrict-key=same", url]
    return subprocess.run(dump, capture_output=True, text=True, check=True).stdout


def test_a_restore_leaves_out_nothing_of_ours(stores, tmp_path):
    source, target = stores.migrated_database(), stores.empty_database()
    assert eights_server("backup", tmp_path / "all.dump", DATABASE_URL=source).returncode == 0
    restore(tmp_path / "all.dump", DATABASE_URL=target)
    assert definition(target) == definition(source)


def test_a_dump_that_holds_a_providers_own_things_is_restored_without_them(stores, tmp_path):
    source, target = hosted_database(stores), hosted_database(stores)
    migrate(source)
    superuser = "postgresql://eights@" + source.partition("@")[2]
    subprocess.run(
        [programs_folder() / "pg_dump", "-Fc", "-f", tmp_path / "whole.dump", superuser], check=True
    )
    restore(tmp_path / "whole.dump", DATABASE_URL=target)
    with connect(target) as conn:
        assert not pending(conn)


def test_tables_in_a_schema_of_their_own_are_restored_only_where_they_will_be_found(stores, tmp_path):
    source, target, own_schema = (
        stores.empty_database(),
        stores.empty_database(),
        "?options=-csearch_path%3Dcup",
    )
    with connect(source) as conn:
        conn.execute("CREATE SCHEMA cup")
    migrate(source + own_schema)
    assert eights_server("backup", tmp_path / "cup.dump", DATABASE_URL=source + own_schema).returncode == 0
    assert "search_path" in short_error(eights_server("restore", tmp_path / "cup.dump", DATABASE_URL=target))
    restore(tmp_path / "cup.dump", DATABASE_URL=target + own_schema)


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
