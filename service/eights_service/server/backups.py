"""Backups are pg_dump's custom format. Postgres holds all that a server knows, bots' source included."""

import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eights_service.server import ServerError
from eights_service.server.backup_contents import dump_options, our_contents
from eights_service.server.programs import last_line, programs_folder
from eights_service.store.database import Connection, connect
from eights_service.store.migrate import applied

# pg_restore always sets this, and a Postgres before 17 has no such setting.
_NEWER_SETTING = b"SET transaction_timeout = 0;\n"
# The script's settings must not outlive it, on a session that a pooler will lend to others.
_ENDING = b"""
RESET ALL;
DO $$ BEGIN
    IF to_regclass('schema_migrations') IS NULL THEN
        RAISE 'its tables are in a schema that is not on this database''s search_path';
    END IF;
END $$;
COMMIT;
"""
_POOLER_TRIES = 20


def write_backup(url: str, file: Path) -> None:
    """Save one consistent moment. `file` is replaced only by a whole backup, private to its owner."""
    with connect(url) as conn:
        if not applied(conn):
            raise ServerError("This database holds no Eights data, so there is nothing to save.")
        if _shares_sessions(conn, url):
            raise ServerError(
                "DATABASE_URL leads to a pooler in transaction mode, through which pg_dump cannot work.\n"
                "For the backup, set it to Postgres's own address."
            )
        options = dump_options(conn)
    target, environment = _without_password(url)
    command = [
        str(programs_folder() / "pg_dump"),
        "--format=custom",
        "--no-owner",
        "--no-acl",
        *options,
        target,
    ]
    try:
        with tempfile.TemporaryDirectory(prefix=f"{file.name}.part-", dir=file.parent) as folder:
            partial = Path(folder) / file.name
            partial.touch(mode=0o600)
            subprocess.run([*command, f"--file={partial}"], env=environment, capture_output=True, check=True)
            partial.replace(file)
    except OSError as error:
        raise ServerError(f"Cannot write {file}: {error.strerror}.") from error
    except subprocess.CalledProcessError as error:
        raise ServerError(f"The backup failed: {last_line(error.stderr)}") from error


def _shares_sessions(conn: Connection, url: str) -> bool:
    """pg_dump would leave its empty search_path on such a session, and break the server that got it next."""
    with connect(url) as other:
        first, second = (
            {each.execute("SELECT pg_backend_pid()").fetchone() for _ in range(_POOLER_TRIES)}
            for each in (conn, other)
        )
    return len(first) > 1 or len(second) > 1 or first == second


def restore_backup(url: str, file: Path) -> None:
    """Load all of our part of a backup, or none of it. A database with Eights's data is refused."""
    read = [str(programs_folder() / "pg_restore"), "--no-owner", "--no-acl", str(file.absolute())]
    contents = our_contents(
        subprocess.run([*read, "--list"], capture_output=True).stdout.decode(errors="replace")
    )
    with connect(url) as conn:
        if applied(conn):
            raise ServerError(
                "This database already holds Eights data, and a restore never overwrites any.\n"
                "Set EIGHTS_HOME to a new folder, or DATABASE_URL to an empty database."
            )
        if contents is None:
            raise ServerError(f"{file} is not a backup of an Eights server.")
        beginning = b"BEGIN;\n"
        if not conn.execute("SELECT FROM pg_namespace WHERE nspname = %s", [contents.schema]).rowcount:
            beginning += sql.SQL("CREATE SCHEMA {};\n").format(sql.Identifier(contents.schema)).as_bytes(conn)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as listing:
        print(contents.listing, file=listing, flush=True)
        _load(url, file, beginning, [*read, f"--use-list={listing.name}", "--file=-"])


def _load(url: str, file: Path, beginning: bytes, read: list[str]) -> None:
    target, environment = _without_password(url)
    load = [str(programs_folder() / "psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", target]
    with tempfile.TemporaryFile() as errors:
        loader = subprocess.Popen(
            load, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=errors
        )
        assert loader.stdin
        whole = False
        with suppress(BrokenPipeError), loader.stdin:
            loader.stdin.write(beginning)
            whole = _send_and_commit(read, loader.stdin, errors)
        if loader.wait() != 0 or not whole:
            errors.seek(0)
            raise ServerError(f"Nothing was restored from {file}: {last_line(errors.read())}")


def _send_and_commit(read: list[str], loader: IO[bytes], errors: IO[bytes]) -> bool:
    """Pass on the script that `read` prints, and commit only if it printed the whole of it."""
    with subprocess.Popen(read, stdout=subprocess.PIPE, stderr=errors) as reader:
        assert reader.stdout
        loader.writelines(line for line in reader.stdout if line != _NEWER_SETTING)
    if reader.returncode == 0:
        loader.write(_ENDING)
    return reader.returncode == 0


def _without_password(url: str) -> tuple[str, dict[str, str]]:
    """An option and an environment that lead to the database. Any user can read a command line."""
    parts = {key: str(value) for key, value in conninfo_to_dict(url).items()}
    password = {"PGPASSWORD": parts.pop("password")} if "password" in parts else {}
    return f"--dbname={make_conninfo(**parts)}", {**os.environ, **password}
