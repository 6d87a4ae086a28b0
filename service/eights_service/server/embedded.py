"""The embedded Postgres and Redis of a data folder. The caller holds the folder."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil
import redis

from eights_service.server import ServerError
from eights_service.server.home import Home
from eights_service.server.parts import Part
from eights_service.server.programs import POSTGRES_MAJOR, last_line, programs_folder
from eights_service.store.database import DatabaseUnavailable, connect

_HEED_SECONDS = 3.0
_START_ATTEMPTS = 5
_START_SECONDS = 600  # Postgres may have a long log to replay after a crash.

_POSTGRES_OPTIONS = {
    "listen_addresses": "",
    "port": "5432",
    "max_connections": "400",
    "shared_buffers": "256MB",
    "jit": "off",
    # Statements and rows hold secrets, so the log gets neither.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


class _Server(Part):
    """A part whose `start` returns once it answers."""

    def __init__(
        self, name: str, home: Home, socket: Path, command: Sequence[str | Path], **popen_options: Any
    ) -> None:
        super().__init__(name, command, stderr=subprocess.STDOUT, **popen_options)
        self._home = home
        self._socket = socket
        self._log = home.log(name)
        self._log.unlink(missing_ok=True)

    @property
    def needs_restart(self) -> bool:
        """Nothing can reach one whose socket a cleaning of /tmp has taken."""
        return not (self.running and self._socket.exists())

    def start(self) -> Self:
        self._home.release_reserve_if_short()
        self._home.remake_sockets_folder()
        # Postgres refuses to start for the moment that the sessions of a killed one take to notice.
        for attempt in range(_START_ATTEMPTS):
            time.sleep(attempt / 2)
            with self._log.open("ab") as self._popen_options["stdout"]:
                super().start()
            deadline = time.monotonic() + _START_SECONDS
            while not self.wait(0.03) and time.monotonic() < deadline:
                if self._answers():
                    return self
        self.kill()
        raise ServerError(f"{self.name} did not start: {last_line(self._log.read_bytes())}\nSee {self._log}.")

    def _answers(self) -> bool:
        raise NotImplementedError


class Redis(_Server):
    """Keeps nothing on disk: its messages are only wake-ups, which the sweeper sends again."""

    def __init__(self, home: Home) -> None:
        self.url = home.redis_url
        command: list[str | Path] = [programs_folder() / "redis-server", "--port", "0", "--save", ""]
        command += ["--unixsocket", home.redis_socket, "--unixsocketperm", "600", "--loglevel", "warning"]
        super().__init__("redis", home, home.redis_socket, command, cwd=home.sockets, env={"LC_ALL": "C"})

    def stop(self, seconds: float = _HEED_SECONDS) -> None:
        """It has nothing to save, so it is not waited for long."""
        super().stop(seconds)

    def _answers(self) -> bool:
        with suppress(redis.RedisError), redis.Redis.from_url(self.url, socket_timeout=5) as client:
            return bool(client.ping())
        return False


class Postgres(_Server):
    """Makes its data on first use. Only this user can reach its socket, so it asks for no password."""

    # Postgres's "fast" shutdown; on SIGTERM it would wait for every client to leave.
    stop_signal = signal.SIGINT
    orphan_signal = signal.SIGINT

    def __init__(self, home: Home, options: Mapping[str, str] | None = None) -> None:
        self.url = home.database_url
        data = home.postgres_data
        if not data.exists():
            _create_data(data)
        _check_version(data)
        _chown_to_postgres(data)
        chosen = {**_POSTGRES_OPTIONS, "unix_socket_directories": home.postgres_sockets, **(options or {})}
        command = [str(programs_folder() / "postgres"), "-D", _path_for_postgres(data)]
        command += [f"--{name}={value}" for name, value in chosen.items()]
        socket = home.postgres_sockets / f".s.PGSQL.{chosen['port']}"
        super().__init__("postgres", home, socket, command, **_postgres_popen_options(data))

    def start(self) -> Self:
        self.stop()
        _stop_stray(self._home)
        self._home.remake_sockets_folder()
        self._home.postgres_sockets.mkdir(mode=0o700, exist_ok=True)
        _chown_to_postgres(self._home.postgres_sockets)
        return super().start()

    def stop(self, seconds: float = 30) -> None:
        """One that does not even begin to stop is frozen, and is killed. Its next start recovers."""
        family = []
        if self.running:
            with suppress(psutil.Error):
                family = psutil.Process(self.pid).children()
        self.send(self.stop_signal)
        if not self.wait(min(seconds, _HEED_SECONDS)) and self._is_stopping():
            self.wait(seconds - _HEED_SECONDS)
        self.kill()
        # Each session has a process group of its own, and a frozen one would keep the next start out.
        for process in family:
            with suppress(psutil.Error):
                process.kill()

    def _is_stopping(self) -> bool:
        with suppress(OSError):
            return "\nready" not in (self._home.postgres_data / "postmaster.pid").read_text(errors="replace")
        return True

    def _answers(self) -> bool:
        with suppress(DatabaseUnavailable), connect(self.url):
            return True
        return False


def _create_data(data: Path) -> None:
    """Run initdb beside `data`, so that a first start cut short leaves nothing that looks finished."""
    initdb = programs_folder() / "initdb"
    for abandoned in data.parent.glob(f"{data.name}.new-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    new = data.with_name(f"{data.name}.new-{os.getpid()}")
    new.mkdir(mode=0o700)
    _chown_to_postgres(new)
    command = [str(initdb), "-D", _path_for_postgres(new), "--username=eights", "--auth=trust"]
    # The built-in locale sorts and folds case alike on every machine, so the folder can move.
    command += ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    try:
        subprocess.run(command, capture_output=True, check=True, **_postgres_popen_options(new))
    except subprocess.CalledProcessError as error:
        raise ServerError(f"Postgres could not set up {data}: {last_line(error.stderr)}") from error
    except PermissionError as error:
        raise ServerError(
            f"Postgres's user may not run {initdb}. Set EIGHTS_CACHE to a folder that all users can read."
        ) from error
    new.rename(data)


def _check_version(data: Path) -> None:
    try:
        version = (data / "PG_VERSION").read_text().strip()
    except OSError as error:
        raise ServerError(f"Cannot read Postgres's data in {data}: {error.strerror}.") from error
    if version != str(POSTGRES_MAJOR):
        raise ServerError(f"{data} was made by Postgres {version}, and this is Postgres {POSTGRES_MAJOR}.")


def _stop_stray(home: Home) -> None:
    """Stop a Postgres that outlived its server, and remove a lock file that names some other process."""
    lock = home.postgres_data / "postmaster.pid"
    with suppress(OSError, ValueError, psutil.Error):
        stray = psutil.Process(int(lock.read_text().partition("\n")[0]))
        if stray.name() == "postgres" and home.sockets_prefix in " ".join(stray.cmdline()):
            stray.send_signal(signal.SIGINT)
            while stray.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.05)
    lock.unlink(missing_ok=True)


def _postgres_account() -> pwd.struct_passwd | None:
    """The account for Postgres when we are root, as which it refuses to run."""
    if os.geteuid() != 0:
        return None
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise ServerError("Postgres cannot run as root, and this machine has no user 'postgres' or 'nobody'.")


def _chown_to_postgres(folder: Path) -> None:
    if (user := _postgres_account()) and folder.stat().st_uid != user.pw_uid:
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
    folder.chmod(0o700)


def _postgres_popen_options(data: Path) -> dict[str, Any]:
    options: dict[str, Any] = {"cwd": data, "env": {"LC_ALL": "C", "TZ": "UTC", "PATH": os.defpath}}
    if user := _postgres_account():
        options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    return options


def _path_for_postgres(data: Path) -> str:
    # Postgres's user may be barred from the folders above its data, such as /root. It is started inside the
    # data folder, and this path leads there without passing through them.
    return "/proc/self/cwd" if _postgres_account() and sys.platform == "linux" else str(data)
