"""Brings a database's schema up to date from the SQL files in migrations/.

A migration and the row that records it commit together, under a lock that ends with the transaction. So a
process killed at any point leaves nothing half done and nothing locked, and any number may migrate at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from eights_service.store.database import Connection, connect

_FOLDER = Path(__file__).with_name("migrations")
_LOCK_KEY = int.from_bytes(b"eights")


class SchemaError(Exception):
    """The database's schema is not one that this release can use."""


@dataclass(frozen=True)
class Migration:
    name: str
    sql: str


def migrations() -> list[Migration]:
    """This release's migrations, in order."""
    return [Migration(path.stem, path.read_text(encoding="utf-8")) for path in sorted(_FOLDER.glob("*.sql"))]


def migrate(url: str, steps: Sequence[Migration] | None = None) -> list[str]:
    """Apply those of `steps` (all migrations, by default) that the database lacks, and return their names."""
    with connect(url) as conn, conn.transaction():
        conn.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK_KEY])
        conn.execute(
            "CREATE TABLE IF NOT EXISTS schema_migrations"
            " (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"
        )
        missing = pending(conn, steps)
        for migration in missing:
            conn.execute(migration.sql.encode())
            conn.execute("INSERT INTO schema_migrations (name) VALUES (%s)", [migration.name])
    return [migration.name for migration in missing]


def pending(conn: Connection, steps: Sequence[Migration] | None = None) -> list[Migration]:
    """The migrations still to apply. Raises SchemaError if a newer release has migrated the database."""
    steps = migrations() if steps is None else steps
    done = applied(conn)
    if unknown := done - {step.name for step in steps}:
        raise SchemaError(
            f"The database was written by a newer release of Eights (it has migration {max(unknown)}). "
            "Upgrade Eights, or restore an older backup."
        )
    return [step for step in steps if step.name not in done]


def applied(conn: Connection) -> set[str]:
    """The names of the migrations that the database has had; none for a new one."""
    if conn.execute("SELECT to_regclass('schema_migrations')").fetchone() == (None,):
        return set()
    return {name for (name,) in conn.execute("SELECT name FROM schema_migrations")}
