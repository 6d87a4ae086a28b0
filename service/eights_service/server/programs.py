"""Fetches conda-forge's builds of Postgres and Redis, once for all of a user's data folders."""

import asyncio
import fcntl
import os
import shutil
import sys
import tempfile
from pathlib import Path

from eights_service.server import ServerError

# A data folder opens only under the major version of Postgres that made it.
POSTGRES_MAJOR = 18
_REDIS_MAJOR = 8
_PACKAGES = (f"postgresql {POSTGRES_MAJOR}.*", f"redis-server {_REDIS_MAJOR}.*")


def programs_folder() -> Path:
    """The folder that holds postgres, pg_dump, redis-server and the rest, fetched now if need be."""
    prefix = _cache() / f"postgres-{POSTGRES_MAJOR}-redis-{_REDIS_MAJOR}"
    complete = prefix / ".complete"
    if not complete.exists():
        # Under root, Postgres runs as another user, who must be able to read what is fetched.
        umask = os.umask(0o022)
        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
            with (prefix.parent / "lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not complete.exists():
                    _fetch(prefix)
                    complete.touch()
        except OSError as error:
            raise ServerError(
                f"Cannot keep Postgres and Redis in {prefix.parent}: {error.strerror}. "
                "Set EIGHTS_CACHE to a folder that can be written."
            ) from error
        finally:
            os.umask(umask)
    return prefix / "bin"


def last_line(output: bytes) -> str:
    """The line of a failed program's output that best says why."""
    lines = output.decode(errors="replace").strip().splitlines() or ["it gave no reason"]
    return next((line for line in reversed(lines) if "FATAL" in line or "error" in line.lower()), lines[-1])


def _cache() -> Path:
    if chosen := os.environ.get("EIGHTS_CACHE"):
        return Path(chosen).expanduser().absolute()
    if os.geteuid() == 0:
        return Path("/var/cache/eights")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "eights"


def _fetch(prefix: Path) -> None:
    print("Fetching Postgres and Redis from conda-forge (once)...", file=sys.stderr, flush=True)
    shutil.rmtree(prefix, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="download-", dir=prefix.parent) as downloads:
        try:
            asyncio.run(_install(prefix, Path(downloads)))
        except Exception as error:  # rattler's errors share no base class.
            cause = str(error).strip().splitlines()[-1].strip()
            raise ServerError(
                f"Could not fetch Postgres and Redis from conda-forge ({cause}).\n"
                "The first start needs the network, or a DATABASE_URL and a REDIS_URL of your own."
            ) from error


async def _install(prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        _PACKAGES,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, prefix, cache_dir=downloads / "packages", execute_link_scripts=False, show_progress=False
    )
