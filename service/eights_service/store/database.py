"""Connections to Postgres."""

import atexit
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psycopg
from psycopg.rows import TupleRow
from psycopg_pool import ConnectionPool, PoolTimeout

from eights_service.store.connections import OPTIONS, WatchedConnection, configure
from eights_service.store.errors import (
    DatabaseConflict,
    DatabaseFull,
    DatabaseUnavailable,
    TransientDatabaseError,
)

__all__ = [
    "Connection",
    "Database",
    "DatabaseConflict",
    "DatabaseFull",
    "DatabaseUnavailable",
    "TransientDatabaseError",
    "connect",
]

Connection = psycopg.Connection[TupleRow]

_POOL_SIZE = 10
_BORROW_WAITS_SECONDS = (0.5, 8.0, 22.0)
_CLOSE_SECONDS = 0.5


def connect(url: str) -> Connection:
    """Open an autocommit connection outside any pool. The caller closes it."""
    conn = WatchedConnection.connect(url, **OPTIONS)
    configure(conn)
    return conn


class Database:
    """Lends connections from a pool that each process opens for itself, on first use. Thread-safe.

    Both ways to borrow raise DatabaseUnavailable promptly while Postgres is away, and work again as soon as
    it is back. `on_full` is called whenever a borrower meets DatabaseFull.
    """

    def __init__(self, url: str, on_full: Callable[[], None] = lambda: None) -> None:
        self.url = url
        self._on_full = on_full
        self._pools: dict[int, ConnectionPool[Connection]] = {}
        self._lent: set[Connection] = set()
        self._lock = threading.Lock()

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """Lend a connection on which each statement commits by itself."""
        pool = self._pool()
        conn = self._borrow(pool)
        self._lent.add(conn)
        try:
            yield conn
        except DatabaseFull:
            # A session can stay read-only after the database has ceased to be, or has failed over.
            conn.close()
            self._on_full()
            raise
        finally:
            self._lent.discard(conn)
            pool.putconn(conn)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Lend a connection in a transaction that commits when the block ends, or rolls back if it raises."""
        with self.connection() as conn, conn.transaction():
            yield conn

    def close(self) -> None:
        """Close this process's connections. A later use opens new ones."""
        if pool := self._pools.pop(os.getpid(), None):
            atexit.unregister(self.close)
            pool.close(_CLOSE_SECONDS)

    def _borrow(self, pool: ConnectionPool[Connection]) -> Connection:
        for seconds in _BORROW_WAITS_SECONDS:
            with suppress(PoolTimeout):
                return pool.getconn(seconds)
            # A busy pool is worth waiting for. An empty one may mean that Postgres is away, so ask.
            if not self._lent:
                connect(self.url).close()
        raise DatabaseUnavailable(f"No connection came free in {sum(_BORROW_WAITS_SECONDS):.0f} s")

    def _pool(self) -> ConnectionPool[Connection]:
        pid = os.getpid()
        if pid not in self._pools:
            with self._lock:
                if pid not in self._pools:
                    self._pools[pid] = self._open_pool()
                    # Left to the collector, an open pool delays the exit, waiting for its threads.
                    atexit.register(self.close)
        return self._pools[pid]

    def _open_pool(self) -> ConnectionPool[Connection]:
        def check(conn: Connection) -> None:
            if isinstance(conn, WatchedConnection) and conn.is_fresh:
                return
            try:
                ConnectionPool.check_connection(conn)
            except psycopg.Error:
                # After a restart all are dead, and the pool would back off longer for each one it found.
                pool.drain()
                raise

        pool: ConnectionPool[Connection] = ConnectionPool(
            self.url,
            connection_class=WatchedConnection,
            kwargs=OPTIONS,
            min_size=0,
            max_size=_POOL_SIZE,
            max_idle=60,
            configure=configure,
            check=check,
            # The next borrower starts a new attempt, which is sooner than the pool's doubling back-off.
            reconnect_timeout=1,
            open=True,
        )
        return pool
