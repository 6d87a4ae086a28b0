"""The data folder (EIGHTS_HOME), which one server at a time may hold."""

import fcntl
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import quote

import redis

from eights_service.server import ServerError


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def postgres_data(self) -> Path:
        return self.path / "postgres"

    @property
    def scratch(self) -> Path:
        """For temporary files, emptied at each start."""
        return self.path / "scratch"

    @property
    def reserve(self) -> Path:
        """A file that holds back some of the disk, for when it is full."""
        return self.path / "reserve"

    @property
    def sockets(self) -> Path:
        """The holder's folder of unix sockets. It lies in /tmp, since a socket's path has about 100 bytes."""
        return self._sockets_link.readlink()

    @property
    def postgres_sockets(self) -> Path:
        return self.sockets / "postgres"

    @property
    def redis_socket(self) -> Path:
        return self.sockets / "redis"

    @property
    def database_url(self) -> str:
        return f"postgresql://eights@{quote(str(self.postgres_sockets), safe='')}:5432/postgres"

    @property
    def redis_url(self) -> str:
        return f"unix://{self.redis_socket}"

    @property
    def in_use(self) -> bool:
        """Whether some process holds this folder now."""
        if not os.path.lexists(self._sockets_link):
            return False
        with self._open_lock() as lock:
            return not _try_lock(lock)

    @property
    def has_data(self) -> bool:
        return os.path.isdir(self.postgres_data)  # noqa: PTH112 (Path.is_dir raises for another user's folder)

    def log(self, name: str) -> Path:
        return self.path / f"{name}.log"

    def release_reserve_if_short(self) -> None:
        """Give up the reserve if the disk has less room than it takes."""
        with suppress(OSError):
            if shutil.disk_usage(self.path).free < self.reserve.stat().st_size:
                self.reserve.unlink()

    def remake_sockets_folder(self) -> None:
        """Make the holder's folder of sockets again, if a cleaning of /tmp has taken it."""
        with suppress(FileExistsError):
            self.sockets.mkdir()
            self.sockets.chmod(0o711)
        if self.sockets.lstat().st_uid != os.geteuid():
            raise ServerError(f"Another user has made {self.sockets}. Start the server again.")

    @contextmanager
    def hold(self) -> Iterator[None]:
        """Make the folder if it is new, and keep other servers out of it until the block ends."""
        with self._open_lock() as lock:
            if not _try_lock(lock):
                lock.seek(0)
                raise ServerError(
                    f"Another Eights server (process {lock.read().strip()}) is using {self.path}.\n"
                    "Stop it, or set EIGHTS_HOME to another folder."
                )
            self.release_reserve_if_short()
            lock.truncate(0)
            print(os.getpid(), file=lock, flush=True)
            shutil.rmtree(self.scratch, ignore_errors=True)
            self.scratch.mkdir(exist_ok=True)
            self._remove_sockets()
            self._sockets_link.symlink_to(tempfile.mkdtemp(prefix=self.sockets_prefix, dir="/tmp"))
            # Under root, Postgres is another user. Each socket in here has its own protection.
            self.sockets.chmod(0o711)
            try:
                yield
            finally:
                self._remove_sockets()

    @property
    def _sockets_link(self) -> Path:
        return self.path / "sockets"

    @property
    def sockets_prefix(self) -> str:
        """How the names of this folder's socket folders begin, and no other's."""
        return f"eights-{hashlib.sha256(bytes(self.path.resolve())).hexdigest()[:8]}-"

    def _open_lock(self) -> IO[str]:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            return (self.path / "lock").open("a+")
        except OSError as error:
            raise ServerError(
                f"Cannot keep data in {self.path}: {error.strerror}. Set EIGHTS_HOME to a folder of yours."
            ) from error

    def _remove_sockets(self) -> None:
        if not self._sockets_link.is_symlink():
            return
        # A copy of a data folder has the original's link, and the original may be running.
        if self.sockets.name.startswith(self.sockets_prefix):
            with suppress(redis.RedisError), redis.Redis.from_url(self.redis_url, socket_timeout=2) as stray:
                stray.shutdown(nosave=True)
            shutil.rmtree(self.sockets, ignore_errors=True)
        self._sockets_link.unlink()


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
