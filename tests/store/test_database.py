import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest

from eights_service.store import connections
from eights_service.store.database import (
    Database,
    DatabaseConflict,
    DatabaseFull,
    DatabaseUnavailable,
    TransientDatabaseError,
    connect,
)
from tests.support.outages import Relay, frozen
from tests.support.stores import running_stores


@pytest.fixture
def db(settings):
    with closing(Database(settings.database_url)) as database:
        yield database


def session_id(db):
    with db.connection() as conn:
        return conn.execute("SELECT pg_backend_pid()").fetchone()[0]


def test_a_transaction_that_raises_stores_nothing(db):
    with pytest.raises(ZeroDivisionError), db.transaction() as conn:
        conn.execute("CREATE TABLE notes ()")
        raise ZeroDivisionError
    with db.connection() as conn:
        assert conn.execute("SELECT to_regclass('notes')").fetchone() == (None,)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_does_not_share_its_parents_connection(db):
    parents = session_id(db)
    if (child := os.fork()) == 0:
        try:
            os._exit(session_id(db) == parents)
        finally:
            os._exit(2)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0
    assert session_id(db) == parents


def test_more_borrowers_than_connections_wait_their_turn(db):
    def sleep(_):
        with db.connection() as conn:
            return conn.execute("SELECT pg_backend_pid(), pg_sleep(0.3)").fetchone()[0]

    with ThreadPoolExecutor(40) as threads:
        assert len(set(threads.map(sleep, range(40)))) <= 10


def test_the_first_use_after_postgres_comes_back_works(tmp_path):
    with running_stores(tmp_path) as stores, closing(Database(stores.postgres.url)) as db:
        with ExitStack() as borrowed:
            before = {borrowed.enter_context(db.connection()).info.backend_pid for _ in range(10)}
        stores.postgres.kill()
        stores.postgres.start()
        assert session_id(db) not in before

        stores.postgres.stop()
        with pytest.raises(DatabaseUnavailable, match="connection"):
            session_id(db)
        stores.postgres.start()
        assert session_id(db) not in before


def test_a_deadlock_is_a_conflict_and_the_other_side_goes_through(db):
    both_hold_one = threading.Barrier(2)

    def lock(keys):
        with db.transaction() as conn:
            conn.execute("SET LOCAL deadlock_timeout = 10")
            conn.execute("SELECT pg_advisory_xact_lock(%s)", [keys[0]])
            both_hold_one.wait()
            conn.execute("SELECT pg_advisory_xact_lock(%s)", [keys[1]])

    with ThreadPoolExecutor(2) as threads:
        tries = [threads.submit(lock, keys) for keys in ((1, 2), (2, 1))]
    assert {type(each.exception()) for each in tries} == {DatabaseConflict, type(None)}


@pytest.mark.parametrize(
    ("state", "kind"),
    [
        ("disk_full", DatabaseFull),
        ("read_only_sql_transaction", DatabaseFull),
        ("admin_shutdown", DatabaseUnavailable),
        ("lock_not_available", psycopg.errors.LockNotAvailable),
        ("program_limit_exceeded", psycopg.errors.ProgramLimitExceeded),
    ],
)
def test_each_kind_of_failure_is_told_from_the_others(db, state, kind):
    with pytest.raises(psycopg.Error) as raised, db.transaction() as conn:
        conn.execute(f"DO 'BEGIN RAISE {state}; END'")
    assert raised.type is kind
    assert isinstance(raised.value, TransientDatabaseError) == (kind in (DatabaseFull, DatabaseUnavailable))


@pytest.fixture
def short_silence(monkeypatch):
    monkeypatch.setattr(connections, "SILENCE_SECONDS", 0.3)
    monkeypatch.setitem(connections.OPTIONS, "connect_timeout", 2)


def test_a_long_statement_is_not_taken_for_silence(db, monkeypatch):
    monkeypatch.setattr(connections, "SILENCE_SECONDS", 1)
    with db.connection() as conn:
        assert conn.execute("SELECT 8 FROM pg_sleep(2.5)").fetchone() == (8,)


def test_a_frozen_postgres_is_given_up_on_and_used_again_when_it_thaws(tmp_path, short_silence):
    with running_stores(tmp_path) as stores, closing(Database(stores.postgres.url)) as db:
        given_up = pytest.raises(DatabaseUnavailable, match="said nothing")
        with db.connection() as conn, frozen(stores.postgres.pid), given_up:
            conn.execute("SELECT 1")
        assert session_id(db)


def test_connections_that_a_failover_left_silent_are_replaced(settings, short_silence):
    with Relay.to_postgres(settings.database_url) as relay, closing(Database(relay.url)) as db:
        before, held = session_id(db), connect(relay.url)
        relay.fail_over()
        with pytest.raises(DatabaseUnavailable, match="said nothing"), held.transaction():
            held.execute("SELECT 1")
        time.sleep(0.2)  # Until the pool's connection is no longer trusted unasked.
        assert session_id(db) != before
