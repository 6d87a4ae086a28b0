"""The ways in which Postgres fails for a while, through no fault of the statement."""

import psycopg

_DISK_FULL = "53100"
_READ_ONLY = "25006"
_CONFLICTS = ("40001", "40P01")
# Connection exceptions, refused logins, too many connections, and shutdowns.
_AWAY = ("08", "28", "53300", "57P")


class TransientDatabaseError(psycopg.OperationalError):
    """The same work may succeed later, so it is not to be counted as failed."""


class DatabaseUnavailable(TransientDatabaseError):
    """Postgres is away, silent, or too busy to lend a connection. A commit may or may not have happened."""


class DatabaseFull(TransientDatabaseError):
    """Postgres stores nothing for now: its disk is full, or it was made read-only lest the disk fill up."""


class DatabaseConflict(TransientDatabaseError):
    """The transaction lost a deadlock and was rolled back. It can be tried again at once."""


def transient_kind(error: psycopg.Error) -> type[TransientDatabaseError] | None:
    """Which of these an error of psycopg's is, if any."""
    state = error.sqlstate
    if state is None:  # It didn't come from Postgres.
        return DatabaseUnavailable if isinstance(error, psycopg.OperationalError) else None
    if state in (_DISK_FULL, _READ_ONLY):
        return DatabaseFull
    if state in _CONFLICTS:
        return DatabaseConflict
    return DatabaseUnavailable if state.startswith(_AWAY) else None
