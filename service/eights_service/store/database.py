"""Connections to Postgres."""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.rows import TupleRow
from psycopg_pool import ConnectionPool, PoolTimeout

Connection = psycopg.Connection[TupleRow]

# What is raised while Postgres is away, or too busy to lend a connection.
DatabaseUnavailable = psycopg.OperationalError

_POOL_SIZE = 10
_BRIEF_WAIT_SECONDS = 0.5
_LONG_WAIT_SECONDS = 30.0
_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "connect_timeout": 5,
    "client_encoding": "utf8",
    "fallback_application_name": "eights",
    # Notice within seconds, not hours, that a distant Postgres has vanished.
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 5,
    "tcp_user_timeout": 15_000,
}


def connect(url: str) -> Connection:
    """Open an autocommit connection outside any pool. The caller closes it."""
    conn = psycopg.connect(url, **_OPTIONS)
    _configure(conn)
    return conn


class Database:
    """Lends connections from a pool that each process opens for itself, on first use. Thread-safe.

    Both ways to borrow raise DatabaseUnavailable promptly while Postgres is away, and work again as soon as
    it is back.
    """

    def __init__(self, url: str) -> None:
        self.url = url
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
            pool.close()

    def _borrow(self, pool: ConnectionPool[Connection]) -> Connection:
        try:
            return pool.getconn(_BRIEF_WAIT_SECONDS)
        except PoolTimeout:
            # A busy pool is worth waiting for. An empty one may mean that Postgres is away, so ask.
            if not self._lent:
                connect(self.url).close()
            return pool.getconn(_LONG_WAIT_SECONDS)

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
            try:
                ConnectionPool.check_connection(conn)
            except psycopg.Error:
                # After a restart all are dead, and the pool would back off longer for each one it found.
                pool.drain()
                raise

        pool: ConnectionPool[Connection] = ConnectionPool(
            self.url,
            kwargs=_OPTIONS,
            min_size=0,
            max_size=_POOL_SIZE,
            max_idle=60,
            configure=_configure,
            check=check,
            # The next borrower starts a new attempt, which is sooner than the pool's doubling back-off.
            reconnect_timeout=1,
            open=True,
        )
        return pool


def _configure(conn: Connection) -> None:
    conn.execute("SET TIME ZONE 'UTC'")
