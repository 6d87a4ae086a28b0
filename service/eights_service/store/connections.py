"""One connection to Postgres, which never waits for ever and raises the errors of `store.errors`."""

import select
import time
from collections.abc import Generator
from contextlib import closing
from typing import Any, Self, TypeVar

import psycopg
from psycopg.rows import TupleRow

from eights_service.store.errors import DatabaseUnavailable, TransientDatabaseError, transient_kind

T = TypeVar("T")

SILENCE_SECONDS = 3.0
_FRESH_SECONDS = 0.1
OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "connect_timeout": 4,
    "client_encoding": "utf8",
    "fallback_application_name": "eights",
    # Notice within seconds, not hours, that a distant Postgres has vanished.
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 5,
    "tcp_user_timeout": 15_000,
}


class DatabaseSilent(DatabaseUnavailable):
    """Postgres keeps the connection open, and says nothing."""


class WatchedConnection(psycopg.Connection[TupleRow]):
    """A statement may take as long as it needs, provided that Postgres is seen to be working on it.

    Postgres's own timeouts would cut a long deletion short, and do not fire when it is frozen. TCP's do not
    fire while its machine, or a proxy, still answers.
    """

    _url = ""
    _answered_at = 0.0

    @classmethod
    def connect(cls, conninfo: str = "", **options: Any) -> Self:
        try:
            conn = super().connect(conninfo, **options)
        except psycopg.OperationalError as error:
            raise DatabaseUnavailable(str(error)) from error
        conn._url = conninfo
        return conn

    def wait(self, gen: Generator[Any, Any, T], *args: Any, **options: Any) -> T:
        """psycopg carries out every exchange with Postgres through this."""
        try:
            result = super().wait(self._watch(gen), *args, **options)
        except DatabaseSilent:
            self.pgconn.finish()
            raise
        except psycopg.Error as error:
            if not isinstance(error, TransientDatabaseError) and (kind := transient_kind(error)):
                raise kind(str(error)) from error
            raise
        self._answered_at = time.monotonic()
        return result

    @property
    def is_fresh(self) -> bool:
        """Whether Postgres answered on it a moment ago, and has not hung up since. It sends nothing."""
        if self.closed or time.monotonic() - self._answered_at > _FRESH_SECONDS:
            return False
        watcher = select.poll()
        watcher.register(self.fileno(), select.POLLIN)
        return not watcher.poll(0)

    def _watch(self, exchange: Generator[Any, Any, T]) -> Generator[Any, Any, T]:
        """`exchange` yields what it waits for. It is sent what is ready, or nothing ten times a second."""
        try:
            wanted = next(exchange)
            heard_at = asked_at = time.monotonic()
            hopeless = False
            while True:
                ready = yield wanted
                now = time.monotonic()
                if ready:
                    heard_at, asked_at, hopeless = now, now, False
                elif hopeless:  # Not before this look at the socket: the answer may have come meanwhile.
                    raise DatabaseSilent(f"Postgres said nothing on a connection for {now - heard_at:.0f} s")
                elif now - asked_at > SILENCE_SECONDS:
                    hopeless = not self._is_being_served(now - heard_at)
                    asked_at = time.monotonic()
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result

    def _is_being_served(self, waited: float) -> bool:
        """Asks, on a new connection, whether any statement has run about as long as this one has waited.

        Behind a pooler there is no telling which session is ours.
        """
        query = """
            SELECT FROM pg_stat_activity
            WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()
                AND (state = 'disabled'
                    OR state = 'active' AND query_start < now() - make_interval(secs => %s))
        """
        try:
            with closing(_Probe.connect(self._url, **OPTIONS)) as probe:
                return probe.execute(query, [waited - SILENCE_SECONDS]).rowcount > 0
        except psycopg.Error:
            return False


class _Probe(WatchedConnection):
    def _is_being_served(self, waited: float) -> bool:
        return False


def configure(conn: psycopg.Connection[TupleRow]) -> None:
    """Make a new connection ready for use."""
    [(session, _)] = conn.execute("SELECT pg_backend_pid(), set_config('TimeZone', 'UTC', false)")
    # A pooler such as PgBouncer gives out ids of its own. It carries the time zone from one of its sessions
    # to the next, but may not carry prepared statements.
    if session != conn.info.backend_pid:
        conn.prepare_threshold = None
