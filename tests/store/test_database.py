import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from eights_service.store.database import Database, DatabaseUnavailable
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
