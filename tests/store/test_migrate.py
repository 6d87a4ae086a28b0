import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from eights_service.store.database import connect
from eights_service.store.migrate import Migration, SchemaError, applied, migrate, migrations
from tests.support.servers import EIGHTS_SERVER, eights_server, environment
from tests.support.waiting import wait_until

NAMES = [migration.name for migration in migrations()]


def test_migrations_are_numbered_without_gaps():
    assert [int(name[:4]) for name in NAMES] == list(range(1, len(NAMES) + 1))


def test_of_many_that_migrate_at_once_one_does_the_work(stores):
    url = stores.empty_database()
    with ThreadPoolExecutor() as threads:
        assert sorted(threads.map(migrate, [url] * 4)) == [[], [], [], NAMES]


def test_a_migration_that_fails_leaves_the_database_as_it_was(stores):
    url = stores.migrated_database()
    broken = Migration("9999_broken", "CREATE TABLE half (); SELECT 1 / 0;")
    with pytest.raises(psycopg.errors.DivisionByZero):
        migrate(url, [*migrations(), broken])
    with connect(url) as conn:
        assert applied(conn) == set(NAMES)
        assert conn.execute("SELECT to_regclass('half')").fetchone() == (None,)


def test_a_migration_killed_half_way_does_not_block_the_next(stores):
    url = stores.empty_database()
    with connect(url) as blocker, connect(url) as observer:
        # The second migration makes a table of this name, and so waits for this transaction.
        with blocker.transaction(force_rollback=True):
            blocker.execute("CREATE TABLE tournaments ()")
            first = subprocess.Popen([*EIGHTS_SERVER, "migrate"], env=environment(DATABASE_URL=url))
            waiting = (
                "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
            )
            wait_until(lambda: observer.execute(waiting).rowcount)
            first.kill()
            first.wait()
        second = eights_server("migrate", DATABASE_URL=url)
        assert f"Applied {', '.join(NAMES)}." in second.stdout, second.stderr
        assert "Admin token" in second.stdout


def test_a_database_from_a_newer_release_is_refused(stores):
    url = stores.migrated_database()
    with pytest.raises(SchemaError, match=f"newer release.*{NAMES[-1]}"):
        migrate(url, migrations()[:-1])
